//! A text editor, as far as `carrot lsp` can tell.

use std::{
    collections::HashMap,
    fs,
    io::{BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

use crate::support::{CARROT, Project};

/// Only so that a missing answer fails the test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub project: Project,
    pub server: Child,
    messages: Receiver<Message>,
    /// The open files, by URI.
    buffers: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
    pub complaints: Vec<String>,
    version: i32,
}

impl Client {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with_options(files, Value::Null)
    }

    pub fn with_options(files: &[(&str, &str)], options: Value) -> Self {
        let project = Project(tempfile::Builder::new().prefix("a é#%").tempdir().unwrap());
        for (file, text) in files {
            fs::create_dir_all(project.0.path().join(file).parent().unwrap()).unwrap();
            project.write(file, text);
        }
        let mut command = project.command(CARROT, &["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let (buffers, diagnostics, complaints) = Default::default();
        let mut client =
            Self { project, server, messages, buffers, diagnostics, complaints, version: 0 };
        let params = json!({"rootUri": client.uri(""), "initializationOptions": options});
        client.request("initialize", params).unwrap();
        client
    }

    pub fn uri(&self, file: &str) -> String {
        Url::from_file_path(self.project.0.path().join(file)).unwrap().into()
    }

    pub fn send_raw(&mut self, json: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{json}", json.len())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!(Notification::new(method.into(), params)).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send_raw(&json!(Request::new(1.into(), method.into(), params)).to_string());
        loop {
            if let Message::Response(it) = self.receive() {
                return it.response_result.map_err(|error| error.message);
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(PATIENCE);
        let message = message.unwrap_or_else(|error| panic!("{error}: {:#?}", self.diagnostics));
        if let Message::Notification(Notification { params, .. }) = &message {
            match params["uri"].as_str() {
                Some(uri) => _ = self.diagnostics.insert(uri.into(), params.clone()),
                None => self.complaints.push(params["message"].as_str().unwrap().into()),
            }
        }
        message
    }

    /// Opens the file, or replaces its buffer.
    pub fn type_in(&mut self, file: &str, text: &str) {
        self.version += 1;
        let document = json!({"uri": self.uri(file), "version": self.version, "text": text});
        let is_open = self.buffers.insert(self.uri(file), text.into()).is_some();
        let method = if is_open { "textDocument/didChange" } else { "textDocument/didOpen" };
        self.notify(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(&self.uri(file));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(file)}}));
    }

    /// Types `marked`, and asks about the place of its `|`.
    pub fn ask(
        &mut self,
        method: &str,
        file: &str,
        marked: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        self.type_in(file, &marked.replace('|', ""));
        let before = marked.split('|').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({"line": before.matches('\n').count(), "character": character});
        params["textDocument"] = json!({"uri": self.uri(file)});
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits until the file has problems of just these codes, and returns them.
    pub fn expect_problems(&mut self, file: &str, codes: &[&str]) -> Vec<Value> {
        loop {
            let shown = self.diagnostics.get(&self.uri(file));
            if let Some(found) = shown.and_then(|it| it["diagnostics"].as_array())
                && found.iter().map(|it| it["code"].as_str().unwrap()).eq(codes.iter().copied())
            {
                return found.clone();
            }
            self.receive();
        }
    }

    /// The problems of the text that was typed last.
    pub fn latest_problems(&mut self, file: &str) -> Value {
        while self.diagnostics.get(&self.uri(file)).is_none_or(|it| it["version"] != self.version) {
            self.receive();
        }
        self.diagnostics[&self.uri(file)]["diagnostics"].clone()
    }

    pub fn text(&self, uri: &Value) -> String {
        let uri = uri.as_str().unwrap();
        let on_disk =
            || fs::read_to_string(Url::parse(uri).unwrap().to_file_path().unwrap()).unwrap();
        self.buffers.get(uri).cloned().unwrap_or_else(on_disk)
    }

    /// The text of each file that a workspace edit changes, afterwards.
    pub fn edited(&self, edit: &Value) -> Vec<String> {
        let changes = edit["documentChanges"].as_array().unwrap().iter();
        let text = |it: &Value| self.text(&it["textDocument"]["uri"]);
        changes.map(|it| apply(&text(it), it["edits"].as_array().unwrap())).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // This closes its input first.
        _ = self.server.wait();
    }
}

/// Counts as an editor does, in UTF-16.
pub fn apply(text: &str, edits: &[Value]) -> String {
    let mut units = Vec::from_iter(text.encode_utf16());
    let ends_line =
        |at: &usize| units[*at] == 10 || units[*at] == 13 && units.get(at + 1) != Some(&10);
    let lines =
        Vec::from_iter([0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)));
    let number = |it: &Value| it.as_u64().unwrap() as usize;
    let offset = |at: &Value| lines[number(&at["line"])] + number(&at["character"]);
    let mut edits = edits.to_vec();
    edits.sort_by_key(|it| offset(&it["range"]["start"]));
    for edit in edits.iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
