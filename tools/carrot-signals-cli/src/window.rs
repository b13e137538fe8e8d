//! Opening a native window, or saying why that cannot be done.

use anyhow::{Result, anyhow, ensure};
use eframe::{App, NativeOptions, egui::ViewportBuilder};

/// Returns when the window is closed.
pub fn show(title: String, app: impl App) -> Result<()> {
    let missing = missing_libraries();
    ensure!(missing.is_empty(), "cannot open a window without {}", missing.join(", "));
    let viewport = ViewportBuilder::default()
        .with_title(title)
        .with_inner_size([1100.0, 800.0])
        .with_min_inner_size([780.0, 520.0]);
    let options = NativeOptions {
        viewport,
        // The menu's Quit ends the process unasked. Without it Cmd+Q reaches egui, and so the editor.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    eframe::run_native("carrot", options, Box::new(|_| Ok(Box::new(app))))
        .map_err(|error| anyhow!("cannot open a window: {error}"))
}

/// These are loaded at run time. Without one, winit panics or its error does not say which.
#[cfg(target_os = "linux")]
fn missing_libraries() -> Vec<String> {
    use x11_dl::{glx::Glx, xcursor::Xcursor, xinput2::XInput2, xlib::Xlib, xlib_xcb::Xlib_xcb};
    use xkbcommon_dl::{x11::xkbcommon_x11_option, xkbcommon_option};

    let libraries = [
        ("libX11.so.6", "libx11-6", Xlib::open().is_ok()),
        ("libX11-xcb.so.1", "libx11-xcb1", Xlib_xcb::open().is_ok()),
        ("libXcursor.so.1", "libxcursor1", Xcursor::open().is_ok()),
        ("libXi.so.6", "libxi6", XInput2::open().is_ok()),
        ("libxkbcommon.so.0", "libxkbcommon0", xkbcommon_option().is_some()),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", xkbcommon_x11_option().is_some()),
        ("libGL.so.1", "libgl1", Glx::open().is_ok()),
    ];
    let missing = libraries.into_iter().filter(|(_, _, is_loaded)| !is_loaded);
    missing.map(|(file, package, _)| format!("{file} (Debian's package {package})")).collect()
}

#[cfg(not(target_os = "linux"))]
fn missing_libraries() -> Vec<String> {
    Vec::new()
}
