//! Requests to stop: Ctrl-C, and what a service manager or a closed terminal sends.

#[cfg(unix)]
pub struct Stops([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Stops {
    pub fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
        ]))
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate, hangup] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    }
}

#[cfg(windows)]
pub struct Stops(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Stops {
    pub fn listen() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}

pub fn listen() -> steadyhand_core::Result<Stops> {
    Stops::listen().map_err(|error| {
        steadyhand_core::Problem::new(
            steadyhand_core::Code::Cancelled,
            format!("Ctrl-C cannot be watched for: {error}."),
        )
    })
}
