//! The programs of a trial fleet, in a temporary folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};
use steadyhand_core::{Code, Problem, Result};
use steadyhand_runtime::Home;
use steadyhand_runtime::secrets::random_text;
use steadyhand_runtime::servers::{Interrupt, Postgres, Program, Seaweed, Temporal, free_port};
use steadyhand_runtime::service::{Caller, MachineChange, MachineKind, NewMachine, Outcome, Service};
use tempfile::TempDir;

pub const POOL: &str = "trial";
const APART: Interrupt = Interrupt::ReachesStarter;

type Variables = Vec<(&'static str, String)>;

/// Dropped, it stops each part before those that it stands on.
pub struct Trial {
    pub replicas: [String; 2],
    pub link: String,
    /// The workers, and then the replicas.
    programs: Vec<Program>,
    servers: Servers,
}

struct Servers {
    _running: (Temporal, Seaweed, Postgres),
    /// Only this account may look in it.
    private: PathBuf,
    variables: Variables,
    _folder: TempDir,
}

impl Trial {
    pub async fn start(port: Option<u16>, workers: u32) -> Result<Self> {
        let servers = Servers::start([random_text()?, random_text()?, random_text()?]).map_err(failed)?;
        let ports = [port.map_or_else(free_port, Ok).map_err(failed)?, free_port().map_err(failed)?];
        let replicas = ports.map(|port| format!("http://127.0.0.1:{port}"));
        let (token, link) = servers.prepare(&replicas[0]).await?;
        let mut trial = Self { replicas, link, programs: Vec::new(), servers };
        trial.start_programs(ports, workers, token).map_err(failed)?;
        Ok(trial)
    }

    pub fn environment_file(&self) -> PathBuf {
        self.servers.private.join("environment")
    }

    /// The last words of the replicas and workers that have ended since the last call.
    pub fn casualties(&mut self) -> Vec<io::Error> {
        let mut ended = Vec::new();
        self.programs.retain_mut(|program| program.check().map_err(|words| ended.push(words)).is_ok());
        ended
    }

    fn start_programs(&mut self, ports: [u16; 2], workers: u32, token: String) -> io::Result<()> {
        let variables = self.servers.variables.clone();
        // A folder that is used with this fleet no longer opens its own records.
        let home = ("STEADYHAND_HOME", self.servers.private.join("commands").display().to_string());
        let lines: String = variables
            .iter()
            .chain([&home])
            .map(|(name, value)| format!("export {name}='{value}'\n"))
            .collect();
        fs::write(self.environment_file(), lines)?;
        // The first is the last to start, so that links name it.
        for (name, port) in [("replica-2", ports[1]), ("replica-1", ports[0])] {
            let mut replica =
                self.own(name, &["serve".into(), format!("--listen=127.0.0.1:{port}")], &variables)?;
            let log = self.log_of(name);
            replica
                .wait_until(|| fs::read_to_string(&log).is_ok_and(|said| said.contains("Listening on")))?;
            self.programs.push(replica);
        }
        let mut arguments = vec!["worker".to_owned(), format!("--most={workers}")];
        arguments.extend(self.replicas.iter().map(|replica| format!("--server={replica}")));
        let pool = self.own("workers", &arguments, &[("STEADYHAND_WORKER_TOKEN", token)])?;
        self.programs.insert(0, pool);
        Ok(())
    }

    /// This same program, with a home of its own.
    fn own(&self, name: &str, arguments: &[String], variables: &[(&str, String)]) -> io::Result<Program> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(arguments)
            .envs(variables.to_vec())
            .env("STEADYHAND_HOME", self.servers.private.join(name));
        Program::start(&mut command, &self.log_of(name), APART)
    }

    fn log_of(&self, name: &str) -> PathBuf {
        self.servers.private.join(format!("{name}.log"))
    }
}

impl Servers {
    fn start([password, s3_secret, master_key]: [String; 3]) -> io::Result<Self> {
        // PostgreSQL may run under another account.
        let folder = tempfile::Builder::new().prefix("steadyhand-fleet-").tempdir()?;
        let private = folder.path().join("private");
        fs::create_dir(&private)?;
        permit(folder.path(), 0o711).and(permit(&private, 0o700))?;
        let postgres = Postgres::start(&folder.path().join("postgres"), &password, APART)?;
        let seaweed = Seaweed::start(&private.join("seaweedfs"), &s3_secret, APART)?;
        let temporal = Temporal::start(&private.join("temporal"), APART)?;
        let mut variables = seaweed.variables();
        variables.extend([
            ("STEADYHAND_DATABASE_URL", postgres.url()),
            ("STEADYHAND_MASTER_KEY", master_key),
            ("STEADYHAND_TEMPORAL_URL", temporal.url()),
            ("STEADYHAND_TEMPORAL_NAMESPACE", "default".to_owned()),
        ]);
        Ok(Self { _running: (temporal, seaweed, postgres), private, variables, _folder: folder })
    }

    /// Makes the pool. Gives its token, and a link that signs the administrator in at `console`.
    async fn prepare(&self, console: &str) -> Outcome<(String, String)> {
        let variables = &self.variables;
        let setting = |name: &str| variables.iter().find(|own| own.0 == name).map(|own| own.1.clone());
        let home = Home::open_at(self.private.join("set-up"), &setting).await?;
        let address = crate::serve::address(console, true)?;
        let service = Service::open(home, crate::models::unasking_meanings(), address).await?;
        let me = &Caller::built_in_administrator();
        let pool = service
            .add_machine(me, MachineKind::Pool, NewMachine { name: POOL.into(), dedicated: false })
            .await?;
        let enabled = MachineChange { enabled: Some(true), ..MachineChange::default() };
        service.change_machine(me, &pool.machine.id, enabled).await?;
        let link = service.sign_in_link(me, &me.person.id).await?;
        service.close().await?;
        Ok((pool.token, link.to_string()))
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn permit(folder: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    Ok(())
}

fn failed(error: io::Error) -> Problem {
    Problem::new(
        Code::StoreFailed,
        format!("The fleet did not start: {error}\nMend that, and start it again."),
    )
}
