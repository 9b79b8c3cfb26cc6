//! Shares this server's own browsers out among the work whose turn has come.

use super::{BUILT_IN, State, Work};
use crate::service::settings::Settings;
use crate::service::{SECOND, Service};
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_dispatch::Turn;

impl State {
    pub(super) fn in_use(&self, by: Option<&str>) -> usize {
        let works = self.taken.iter().map(|taken| &taken.work).filter(|work| work.machine.is_none());
        works
            .filter(|work| by.is_none_or(|by| work.order.requester == by))
            .map(|work| usize::from(work.lanes))
            .sum()
    }

    /// Takes out of the line what there is room for. Only a person's own limit lets others pass her.
    fn take_next(&mut self, settings: &Settings) -> Option<(Work, Turn)> {
        let (all, each) = (usize::from(settings.browsers), usize::from(settings.browsers_per_person));
        let room = |work: &Work| {
            let hers = self.in_use(Some(&work.order.requester));
            each.saturating_sub(hers).min(all.saturating_sub(self.in_use(None)))
        };
        let place = self.line.iter().position(|(work, _)| room(work) > 0)?;
        let room = room(&self.line[place].0);
        let (work, turn) = self.line.remove(place)?;
        Some((Work { lanes: usize::from(work.lanes).min(room) as u16, ..work }, turn))
    }
}

impl Service {
    /// A turn is taken only while a browser is free, so that a busy replica leaves it to another.
    pub(super) async fn take_for_builtin(self: Arc<Self>) -> Result<()> {
        let dispatcher = self.queue.dispatcher();
        let has_room = self.persist(|| self.start_what_fits()).await.unwrap_or(false);
        if !has_room {
            self.closing
                .run_until_cancelled(tokio::time::timeout(SECOND, self.queue.changed.notified()))
                .await;
        } else if let Some(turn) = self.closing.run_until_cancelled(dispatcher.take(BUILT_IN)).await
            && let Some(next) = self.with_its_work(turn).await
        {
            self.queue.state.lock().line.push_back(next);
        }
        Ok(())
    }

    /// Says whether a browser is still free.
    pub(super) async fn start_what_fits(self: &Arc<Self>) -> Result<bool> {
        let settings = self.settings().await?;
        let mut state = self.queue.state.lock();
        while let Some((work, turn)) =
            (!self.closing.is_cancelled()).then(|| state.take_next(&settings)).flatten()
        {
            self.start_in(&mut state, work, Some(turn), None);
        }
        Ok(state.in_use(None) < usize::from(settings.browsers))
    }
}
