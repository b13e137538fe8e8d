//! A Unix socket. Its folder keeps other users out, since not every Unix heeds a socket's own mode.

use std::{
    env,
    fs::{DirBuilder, File},
    io::{self, ErrorKind},
    net::Shutdown,
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
    time::Duration,
};

pub use interprocess::local_socket::Listener;
use interprocess::{
    ConnectWaitMode,
    local_socket::{
        ConnectOptions, GenericFilePath, ListenerNonblockingMode, ListenerOptions, Stream,
        prelude::*,
    },
};
use rustix::process::geteuid;

use super::{LinkError, address::Address};
use crate::Error;

/// Connecting waits only if a stopped game has let its backlog fill.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(50);

/// Not `TMPDIR` or `XDG_RUNTIME_DIR`, which differ between a terminal, an IDE and a launcher.
pub fn sockets() -> io::Result<PathBuf> {
    let chosen = env::var_os("CARROT_LINK_DIR").filter(|it| !it.is_empty());
    Ok(chosen.unwrap_or_else(|| format!("/tmp/carrot-{}", geteuid().as_raw()).into()).into())
}

pub fn make_private(sockets: &Path) -> Result<(), LinkError> {
    DirBuilder::new().recursive(true).mode(0o700).create(sockets).map_err(Error::at(sockets))?;
    let found = sockets.symlink_metadata().map_err(Error::at(sockets))?;
    let is_ours = found.is_dir() && found.uid() == geteuid().as_raw();
    let is_private = is_ours && found.mode() & 0o077 == 0;
    if is_private { Ok(()) } else { Err(LinkError::NotPrivate(sockets.to_owned())) }
}

pub fn connect(socket: &Path) -> io::Result<Stream> {
    let options = ConnectOptions::new().name(socket.to_fs_name::<GenericFilePath>()?);
    options.wait_mode(ConnectWaitMode::Timeout(CONNECT_TIMEOUT)).connect_sync()
}

pub fn listen(address: &Address) -> io::Result<Listener> {
    // Or else two games that start together could each take the other's socket for a stale one.
    let turn = File::open(address.sockets())?;
    turn.lock()?;
    if let Ok(_) | Err(LinkError::Stalled(_)) = address.connect() {
        return Err(ErrorKind::AddrInUse.into());
    }
    let name = address.socket.as_path().to_fs_name::<GenericFilePath>()?;
    let options = ListenerOptions::new().name(name).try_overwrite(true);
    options.nonblocking(ListenerNonblockingMode::Accept).create_sync()
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

/// Ends a read that is waiting.
pub fn hang_up(Stream::UdSocket(socket): &Stream) {
    _ = socket.inner().shutdown(Shutdown::Both);
}
