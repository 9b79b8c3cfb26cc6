//! Which models there are, and how one is opened.

mod known;
mod settings;
mod size;

pub use known::Status;

use crate::apis::{self, Options};
use crate::client::Client;
use crate::endpoint::Endpoint;
use crate::provider::Provider;
use crate::transport::Transport;
use crate::{Environment, Key};
use indexmap::IndexSet;
use known::Known;
use serde::Serialize;
use settings::Settings;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use steadyhand_core::model::{Card, Model, Tier};
use steadyhand_core::tool::nearest;
use steadyhand_core::{Code, Problem, Result};

/// Up to this many billion parameters, a model only picks among candidates.
const LARGEST_PICKER: f64 = 14.0;

pub struct Catalogue {
    file: PathBuf,
    settings: Settings,
    environment: Environment,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Listing {
    #[serde(flatten)]
    pub card: Card,
    pub status: Status,
    /// It has a computer-use tool of its own.
    pub computer_use: bool,
    pub allowed: bool,
    pub key: Key,
}

impl Catalogue {
    /// Reads `models.yaml` in `home`, if there is one.
    pub fn load(home: &Path, environment: Environment) -> Result<Self> {
        let file = home.join("models.yaml");
        let settings = Settings::read(&file)
            .map_err(|why| Problem::new(Code::InvalidInput, format!("Correct {}: {why}", file.display())))?;
        Ok(Self { file, settings, environment })
    }

    /// The known models, then any others that `models.yaml` names.
    pub fn list(&self) -> Vec<Listing> {
        let names: IndexSet<&str> =
            known::names().chain(self.settings.models.keys().map(String::as_str)).collect();
        names
            .into_iter()
            .filter_map(Provider::split)
            .map(|(provider, id)| self.listing(provider, id))
            .collect()
    }

    /// Whether a tool may name it, with or without a key.
    pub fn permit(&self, name: &str) -> Result<()> {
        let (provider, id) = split(name)?;
        let cannot = |why| unusable(name, why);
        let Listing { card, status, allowed, .. } = self.listing(provider, id);
        if !allowed {
            return Err(cannot(format!("{} does not allow it. Choose another model.", self.file.display())));
        }
        if let Status::Retired(date) = status {
            let hint = self.instead_of(provider, card.tier).map(|other| format!(", such as {other}"));
            return Err(cannot(format!(
                "it was retired on {date}. Choose another{}.",
                hint.unwrap_or_default()
            )));
        }
        Ok(())
    }

    /// Makes no request.
    pub fn open(&self, name: &str) -> Result<Arc<dyn Model>> {
        self.permit(name)?;
        let (provider, id) = split(name)?;
        let (card, cannot) = (self.listing(provider, id).card, |why| unusable(name, why));
        let known = Known::find(provider, id).unwrap_or_default();
        let endpoint = Endpoint::new(provider, id, &self.environment).map_err(cannot)?;
        let options = Options::new(&endpoint, known.computer, known.effort, &self.environment).into();
        let transport = Transport::new(endpoint, &self.environment).map_err(cannot)?;
        Ok(Arc::new(Client { card, id: id.into(), api: apis::of(provider), transport, options }))
    }

    fn listing(&self, provider: Provider, id: &str) -> Listing {
        let (known, chosen) = (Known::find(provider, id), self.settings.of(provider, id));
        // An unknown cloud model counts as dear, so that a cap on credits errs on the safe side.
        let unlisted = if provider.is_cloud() { Tier::Premium } else { Tier::Standard };
        let tier = chosen.tier.or(known.map(|known| known.tier)).unwrap_or(unlisted);
        let is_large = match size::billions(id) {
            Some(billions) => billions > LARGEST_PICKER,
            None => !matches!(provider, Provider::Ollama | Provider::LlamaCpp),
        };
        let card = Card {
            name: format!("{}/{id}", provider.name()),
            tier,
            sees: chosen.sees.unwrap_or(provider.is_cloud()),
            drives: chosen.drives.unwrap_or(provider.is_cloud() || is_large),
            price: chosen.price.or(known.and_then(|known| known.price)),
            credits: match tier {
                Tier::Standard => self.settings.credits.standard,
                Tier::Premium => self.settings.credits.premium,
            },
        };
        Listing {
            status: known.map_or(Status::Unlisted, |known| known.status()),
            computer_use: card.sees && known.is_some_and(|known| known.computer.is_some()),
            allowed: chosen.allowed.unwrap_or(true),
            key: provider.key(&self.environment),
            card,
        }
    }

    fn instead_of(&self, provider: Provider, tier: Tier) -> Option<String> {
        let usable = self.list().into_iter().filter(|other| other.allowed && other.status == Status::Current);
        let mut cards = usable.map(|other| other.card);
        cards.find(|card| card.tier == tier && card.name.starts_with(provider.name())).map(|card| card.name)
    }
}

fn unusable(name: &str, why: String) -> Problem {
    Problem::new(Code::ModelNotSupported, format!("{name} cannot be used: {why}"))
}

fn split(name: &str) -> Result<(Provider, &str)> {
    Provider::split(name).ok_or_else(|| {
        let providers = Provider::ALL.map(Provider::name);
        let (first, rest) = name.split_once('/').unwrap_or((name, ""));
        let id = name.rsplit('/').next().unwrap_or_default();
        let listed = known::names().find(|known| known.split_once('/').is_some_and(|(_, it)| it == id));
        let mended = nearest(first, providers).filter(|_| !rest.trim().is_empty());
        let guess = mended.map(|provider| format!("{provider}/{rest}")).or(listed.map(Into::into));
        let hint = guess.map(|guess| format!(" Did you mean {guess}?")).unwrap_or_default();
        let message = format!(
            "\"{name}\" names no model.{hint} Write PROVIDER/MODEL, where PROVIDER is one of {}.",
            providers.join(", ")
        );
        Problem::new(Code::ModelNotSupported, message)
    })
}
