//! A loopback connection that a test can cut. While it is cut nothing passes, and neither end is told.

use parking_lot::Mutex;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

#[derive(Clone)]
pub struct Cable {
    pub port: u16,
    to: Arc<AtomicU16>,
    is_cut: Arc<AtomicBool>,
    ends: Arc<Mutex<Vec<TcpStream>>>,
}

pub fn port_of(url: &str) -> u16 {
    url::Url::parse(url).unwrap().port().unwrap()
}

impl Cable {
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (to, is_cut, ends) = (Arc::new(port.into()), Arc::default(), Arc::default());
        let cable = Self { port: listener.local_addr().unwrap().port(), to, is_cut, ends };
        let own = cable.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", own.to.load(SeqCst))) else { continue };
                own.pass(near.try_clone().unwrap(), far.try_clone().unwrap());
                own.pass(far, near);
            }
        });
        cable
    }

    fn pass(&self, mut from: TcpStream, mut to: TcpStream) {
        let is_cut = self.is_cut.clone();
        to.set_nodelay(true).unwrap();
        self.ends.lock().push(to.try_clone().unwrap());
        thread::spawn(move || {
            let mut bytes = vec![0; 1 << 16];
            loop {
                let count = from.read(&mut bytes).unwrap_or(0);
                while is_cut.load(SeqCst) {
                    thread::sleep(Duration::from_millis(20));
                }
                if count == 0 || to.write_all(&bytes[..count]).is_err() {
                    let _ = to.shutdown(Shutdown::Both);
                    return;
                }
            }
        });
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn lead_to(&self, port: u16) {
        self.to.store(port, SeqCst);
    }

    pub fn cut(&self) {
        self.is_cut.store(true, SeqCst);
    }

    /// What was on its way is lost, and new connections work.
    pub fn mend(&self) {
        self.ends.lock().drain(..).for_each(|end| drop(end.shutdown(Shutdown::Both)));
        self.is_cut.store(false, SeqCst);
    }
}
