//! Servers and folders that do not outlive the test process, even when it is killed.

use std::fs::File;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use tempfile::TempDir;

/// Runs `script` once this process is gone: the kernel then closes the pipe that the shell is reading.
fn after_exit(script: &str, argument: impl AsRef<std::ffi::OsStr>) -> Child {
    Command::new("sh")
        .args(["-c", &format!("read -r _; {script}"), "sh"])
        .arg(argument)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        // In a group of its own, it survives the Ctrl-C that ends the tests.
        .process_group(0)
        .spawn()
        .expect("sh starts")
}

/// A new empty folder, removed when dropped or when the test process ends.
pub fn scratch_dir() -> TempDir {
    static ROOT: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
        let root = TempDir::with_prefix("jobdoctor-test-").unwrap().keep();
        // The pause lets the servers that write there die first.
        let janitor = after_exit(r#"sleep 1; rm -rf "$1""#, &root);
        (root, janitor)
    });
    TempDir::new_in(&ROOT.0).unwrap()
}

/// A loopback port that is free now and that no other test of this process was given.
pub fn free_port() -> u16 {
    static GIVEN: Mutex<Vec<u16>> = Mutex::new(Vec::new());
    loop {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut given = GIVEN.lock().unwrap();
        if !given.contains(&port) {
            given.push(port);
            return port;
        }
    }
}

/// A running server, killed when dropped or when the test process ends.
pub struct Process {
    child: Child,
    watchdog: Child,
    log: PathBuf,
}

impl Process {
    /// Starts `command` with both of its output streams appended to `log`.
    pub fn start(command: &mut Command, log: &Path) -> Self {
        let file = File::options().create(true).append(true).open(log).unwrap();
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program()));
        let watchdog = after_exit(r#"kill -9 "$1""#, child.id().to_string());
        Self { child, watchdog, log: log.to_owned() }
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// The end of its output, for the message of a failed test.
    pub fn log_tail(&self) -> String {
        let log = std::fs::read(&self.log).unwrap_or_default();
        String::from_utf8_lossy(&log[log.len().saturating_sub(8000)..]).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The watchdog goes first, so that it never signals an id that has been reused.
        for process in [&mut self.watchdog, &mut self.child] {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
