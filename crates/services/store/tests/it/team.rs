use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use steadyhand_core::Code;
use steadyhand_store::{Changes, Kept, Query, Team};

use crate::support::*;

on_both!(
    records_are_in_the_order_of_their_bytes,
    any_text_can_be_kept_and_found,
    an_alias_is_taken_once_and_a_record_can_be_written_by_many,
    a_lock_is_held_by_one_at_a_time,
    an_upload_is_kept_once_and_reaches_every_process,
);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Note {
    id: String,
    alias: Option<String>,
    text: String,
    count: u32,
}

impl Kept for Note {
    const KIND: &'static str = "note";

    fn id(&self) -> &str {
        &self.id
    }

    fn alias(&self) -> Option<String> {
        self.alias.clone()
    }

    fn tags(&self) -> Vec<String> {
        vec!["all".into(), format!("id:{}", self.id)]
    }

    fn words(&self) -> Option<String> {
        Some(self.text.clone())
    }
}

fn note(id: &str) -> Note {
    Note { id: id.into(), ..Note::default() }
}

async fn put(team: &Team, note: Note) -> steadyhand_core::Result<()> {
    team.write(Changes::default().put(&note)).await
}

async fn ids(team: &Team, query: Query) -> Vec<String> {
    team.list::<Note>(query).await.unwrap().into_iter().map(|note| note.id).collect()
}

async fn records_are_in_the_order_of_their_bytes() {
    let home = Home::new();
    let team = home.open().await.team().await.unwrap();
    let sorted = ["B", "a-2", "a.1", "a1", "z", "é"];
    for id in sorted.into_iter().rev() {
        put(&team, note(id)).await.unwrap();
    }
    assert_eq!(ids(&team, Query::default()).await, sorted);
    assert_eq!(ids(&team, Query { after: Some("a.1".into()), ..Query::tagged("all") }).await, sorted[3..]);
    assert_eq!(team.count::<Note>("id:").await.unwrap(), sorted.map(|id| (id.to_owned(), 1)));
}

async fn any_text_can_be_kept_and_found() {
    let home = Home::new();
    let team = home.open().await.team().await.unwrap();
    let long: String =
        (0..4000).map(|number| steadyhand_core::journal::digest(&number.to_string())).collect();
    let odd = || Note { alias: Some("b\0".into()), text: format!("100% Zoë {long} \0"), ..note("a\0") };
    put(&team, odd()).await.unwrap();
    put(&team, Note { text: "1000 Zoë".into(), ..note("a") }).await.unwrap();
    assert_eq!(team.get("a\0").await.unwrap(), Some(odd()));
    assert_eq!(team.by_alias("b\0").await.unwrap(), Some(odd()));
    assert_eq!(ids(&team, Query { search: Some("0% ZOË".into()), ..Query::tagged("all") }).await, ["a\0"]);
    assert_eq!(team.count::<Note>("id:a\0").await.unwrap(), [(String::new(), 1)]);
    team.write(Changes::default().remove::<Note>("a\0")).await.unwrap();
    assert_eq!(ids(&team, Query::tagged("all")).await, ["a"]);
}

async fn an_alias_is_taken_once_and_a_record_can_be_written_by_many() {
    let home = Home::new();
    let teams = [home.open().await.team().await.unwrap(), home.open().await.team().await.unwrap()];
    let rivals = (0..12).map(|number| {
        put(&teams[number % 2], Note { alias: Some("only".into()), ..note(&number.to_string()) })
    });
    let refusals: Vec<_> =
        join_all(rivals).await.into_iter().filter_map(Result::err).map(|it| it.code).collect();
    assert_eq!(refusals, [Code::Conflict; 11]);
    let writers = (0..12).map(|number| put(&teams[number % 2], note("same")));
    assert!(join_all(writers).await.iter().all(Result::is_ok));
    assert_eq!(ids(&teams[0], Query::tagged("all")).await.len(), 2);
}

async fn a_lock_is_held_by_one_at_a_time() {
    let home = Home::new();
    let store = home.open().await;
    // A folder has one server.
    let other = if store.is_shared() { home.open().await } else { store.clone() };
    let teams = [store.team().await.unwrap(), other.team().await.unwrap()];
    let _unrelated = teams[0].lock("other").await.unwrap();
    put(&teams[0], note("tally")).await.unwrap();
    let add_one = async |team: &Team| {
        let _alone = team.lock("tally").await.unwrap();
        let tally: Note = team.get("tally").await.unwrap().unwrap();
        put(team, Note { count: tally.count + 1, ..tally }).await.unwrap();
    };
    join_all((0..30).map(|number| add_one(&teams[number % 2]))).await;
    assert_eq!(teams[0].get::<Note>("tally").await.unwrap().unwrap().count, 30);
}

async fn an_upload_is_kept_once_and_reaches_every_process() {
    let home = Home::new();
    let (store, other) = (home.open().await, home.open().await);
    let name = "Zoë's 100% #1 (a+b&c).csv";
    assert!(store.keep_upload("u", name, b"first").await.unwrap());
    assert!(!other.keep_upload("u", name, b"second").await.unwrap());
    assert_eq!(std::fs::read(other.fetch_upload("u").await.unwrap().join(name)).unwrap(), b"first");
    other.remove_upload("u").await.unwrap();
    assert!(!store.fetch_upload("u").await.unwrap().exists());
}
