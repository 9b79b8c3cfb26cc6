//! Screenshots that show one app, and none of its secrets.

use crate::desk::{Picture, Window};
use crate::geometry::{bottom, overlap, within};
use crate::surface::Desktop;
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use std::ops::Range;
use std::sync::Arc;
use steadyhand_core::Result;
use steadyhand_core::page::Rect;

const BLANK: u8 = 0x80;
const QUALITY: u8 = 70;

/// The bytes of each line of a part of the screen.
pub fn lines(part: Rect, screen: Rect) -> impl Iterator<Item = Range<usize>> {
    let part = within(part, screen);
    (part.y..bottom(part)).map(move |y| {
        let start = (y as usize * screen.width as usize + part.x as usize) * 4;
        start..start + part.width as usize * 4
    })
}

/// A picture, with the parts to show and to blank, from the bottom up.
pub struct Exposure {
    picture: Picture,
    layers: Vec<(Rect, bool)>,
}

impl Exposure {
    pub fn develop(self) -> Option<Arc<[u8]>> {
        let Picture { rect: screen, pixels } = self.picture;
        let mut shown = vec![BLANK; pixels.len()];
        for (part, is_shown) in
            self.layers.into_iter().filter_map(|(rect, own)| Some((overlap(rect, screen)?, own)))
        {
            for line in lines(part, screen) {
                match is_shown {
                    true => shown.get_mut(line.clone())?.copy_from_slice(pixels.get(line)?),
                    false => shown.get_mut(line)?.fill(BLANK),
                }
            }
        }
        let mut jpeg = Vec::new();
        let mut encoder = Encoder::new(&mut jpeg, QUALITY);
        encoder.set_sampling_factor(SamplingFactor::F_2_2);
        encoder
            .encode(&shown, screen.width.try_into().ok()?, screen.height.try_into().ok()?, ColorType::Bgra)
            .ok()?;
        Some(jpeg.into())
    }
}

impl Desktop {
    pub async fn expose(&self) -> Result<Exposure> {
        let app = self.app()?;
        let (secrets, fields) = {
            let state = self.state.lock();
            (state.secrets.clone(), state.secret_fields.clone())
        };
        let mut blanks = Vec::new();
        if !secrets.is_empty() {
            let scene = self.read(&app, false).await?;
            let tells = |text: &str| secrets.iter().any(|secret| text.contains(secret.as_str()));
            let telling = scene
                .page
                .nodes
                .iter()
                .filter(|node| tells(&node.name) || tells(&node.value) || fields.contains(&node.target));
            blanks.extend(telling.filter_map(|node| scene.places.get(&node.target)?.element.as_ref()?.rect));
            let title_bar = |window: &Window| Rect { height: 40, ..window.rect };
            blanks.extend(scene.windows.iter().filter(|window| tells(&window.title)).map(title_bar));
        }
        let before = self.timed(self.desk.windows()).await?;
        let picture = self.timed(self.desk.picture()).await?;
        let after = self.timed(self.desk.windows()).await?;
        // A window that came or moved meanwhile may be anywhere in the picture.
        let moved = after.iter().filter(|window| window.process != app.process && !before.contains(window));
        let windows = before.iter().rev().chain(moved).filter(|window| !window.minimised);
        let layers = windows.map(|window| (window.rect, window.process == app.process));
        Ok(Exposure { picture, layers: layers.chain(blanks.into_iter().map(|rect| (rect, false))).collect() })
    }
}
