//! An executor that serves this computer's browser and desktop.

use crate::browsers::{browsers, computer};
use crate::computer::ABILITIES;
use std::env;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};
use steadyhand_remote::{Executor, Folder, Limits, Spare};

const SECRET: &str = "STEADYHAND_SANDBOX_SECRET";
const SHORTEST_SECRET: usize = 16;

/// Starts the browser once, so that a missing one shows now and not in a run.
pub async fn browser_executor(headed: bool, with_desktop: bool) -> Result<Arc<Executor>> {
    let secret = env::var(SECRET).ok().filter(|secret| secret.chars().count() >= SHORTEST_SECRET);
    let secret = secret.ok_or_else(|| {
        let message = format!(
            "Set {SECRET} to a random text of {SHORTEST_SECRET} characters or more, the same as the tool's sandbox_secret."
        );
        Problem::new(Code::InvalidInput, message)
    })?;
    let browsers = browsers(headed)?;
    browsers.version().await?;

    let mut computer = computer(Arc::new(browsers))?;
    computer.desktops.take_if(|_| !with_desktop);
    Ok(Executor::new(Arc::new(computer), ABILITIES, secret.into(), Limits::default(), new_folder))
}

/// A worker's, with a browser ready for its first run. Its connection is what proves the server, so no call is signed.
pub(crate) async fn worker_executor(headed: bool) -> Result<(Arc<Executor>, Arc<Spare>)> {
    let spare = Spare::of(Arc::new(browsers(headed)?));
    spare.refill().await?;

    let unshared = steadyhand_core::signature::new_secret(steadyhand_secrets::random()?);
    Ok((
        Executor::new(Arc::new(computer(spare.clone())?), ABILITIES, unshared, Limits::default(), new_folder),
        spare,
    ))
}

fn new_folder() -> std::io::Result<Folder> {
    Ok(Box::new(steadyhand_browser::Throwaway::create()?))
}
