//! `carrot lsp`: reads an editor's messages, and hands each to the part that answers it.

mod completion;
mod cursor;
mod navigation;
mod offers;
mod positions;
mod problems;
mod values;
mod workspace;

use std::{
    io::{self, ErrorKind},
    panic::{self, AssertUnwindSafe},
    process::ExitCode,
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result, anyhow};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use workspace::{Editor, Folders, Query};

pub fn run() -> Result<ExitCode> {
    // Checks have a thread of their own, so that no request waits for one.
    let (checker, changes) = mpsc::channel();
    thread::spawn(move || problems::publish(&changes));
    let (mut editor, mut folders) = (Editor::default(), Folders::default());
    let (mut can_watch, mut exit_code) = (false, ExitCode::FAILURE);
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Ok(Some(Message::Request(Request { id, method, params }))) => {
                let outcome = match &*method {
                    "initialize" => {
                        let watching =
                            &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
                        can_watch = watching["dynamicRegistration"] == true;
                        editor.configure(&params).unwrap_or_else(|error| complain(&error));
                        Some(Ok(capabilities()))
                    }
                    "shutdown" => {
                        exit_code = ExitCode::SUCCESS;
                        Some(Ok(Value::Null))
                    }
                    _ => handler(&method).map(|it| guarded(|| folders.ask(&editor, &params, it))),
                };
                let refusal = |code, text| Response::new_err(id.clone(), code as i32, text);
                send(match outcome {
                    Some(Ok(result)) => Response { id, response_result: Ok(result) },
                    Some(Err(error)) => refusal(ErrorCode::RequestFailed, format!("{error:#}")),
                    None => refusal(ErrorCode::MethodNotFound, format!("no method `{method}`")),
                });
            }
            Ok(Some(Message::Notification(Notification { method, params }))) => match &*method {
                "exit" => return Ok(exit_code),
                "initialized" if can_watch => send(watch_files()),
                _ => match editor.hear(&method, &params) {
                    Ok(true) => checker.send(editor.clone())?,
                    Ok(false) => {}
                    Err(error) => complain(&error),
                },
            },
            Ok(Some(Message::Response(_))) => {}
            Ok(None) => return Ok(exit_code),
            // As when a buffer holds half an emoji, which is not Unicode.
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                complain(&anyhow!("skipped a message from the editor: {:.160}", error.to_string()));
            }
            Err(error) => return Err(error).context("cannot read from the editor"),
        }
    }
}

type Handler = fn(&Query) -> Result<Value>;

fn handler(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "completion" => completion::complete,
        "codeAction" => problems::quick_fixes,
        "hover" => navigation::hover,
        "definition" => navigation::definition,
        "references" => navigation::references,
        "prepareRename" => navigation::prepare_rename,
        "rename" => navigation::rename,
        "documentSymbol" => navigation::symbols,
        _ => return None,
    })
}

fn capabilities() -> Value {
    json!({
        "serverInfo": {"name": "carrot", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            // 1 asks for the whole text at each change.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "completionProvider": {"triggerCharacters": ["\"", "("]},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
        },
    })
}

fn watch_files() -> Request {
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": [{"globPattern": "**/*.{signals,catalogue}.ron"}]},
    });
    let params = json!({"registrations": [registration]});
    Request::new(0.into(), "client/registerCapability".into(), params)
}

/// A panic costs one answer, and not the editor's server.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let failure = |_| Err(anyhow!("carrot has hit a bug; the server's log says where"));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failure)
}

/// If the editor has gone, the end of its input stops the server.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

fn complain(error: &anyhow::Error) {
    notify("window/showMessage", json!({"type": 1, "message": format!("{error:#}")}));
}
