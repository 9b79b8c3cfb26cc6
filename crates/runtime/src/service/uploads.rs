//! Sheets and attachments. Each upload is a folder, and a run reads files from no other place.

use super::callers::Caller;
use super::reply::{Outcome, Time, refuse};
use super::{Service, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use steadyhand_core::tool::{InputType, Tool, plain_name};
use steadyhand_core::value::{self, DecimalMark, Inputs};
use steadyhand_core::{Code, Result};
use steadyhand_store::Kept;

pub const MOST_UPLOAD_BYTES: usize = 64 << 20;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    pub id: String,
    pub owner: String,
    pub name: String,
    pub created_at: Time,
}

impl Kept for Upload {
    const KIND: &'static str = "upload";

    fn id(&self) -> &str {
        &self.id
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NewUpload {
    /// The file's name, with its extension.
    pub(super) name: String,
    /// The id of a sheet whose cells name this file.
    pub(super) beside: Option<String>,
}

/// It names a file, and nothing else, on any system.
fn is_plain_file_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || stem.len() == 4
            && (stem.starts_with("COM") || stem.starts_with("LPT"))
            && stem.ends_with(char::is_numeric);
    (1..=200).contains(&name.len())
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        && !name.ends_with(['.', ' '])
        && !is_device
}

impl Service {
    pub async fn upload(
        &self,
        caller: &Caller,
        NewUpload { name, beside }: NewUpload,
        bytes: &[u8],
    ) -> Outcome<Upload> {
        if !is_plain_file_name(&name) {
            return refuse(
                Code::InvalidInput,
                "`name` is a file's name with no folder, such as claims.xlsx.",
            );
        }
        let upload = match &beside {
            Some(id) => self.own_upload(caller, id).await?,
            None => Upload {
                id: new_id(),
                owner: caller.email().to_owned(),
                name: name.clone(),
                created_at: Time::now(),
            },
        };
        let details = json!({"name": name, "bytes": bytes.len()});
        self.deed().put(&upload).audit(caller.email(), "file.uploaded", &upload.id, details).commit().await?;
        if !self.home.store.keep_upload(&upload.id, &name, bytes).await? {
            return refuse(Code::Conflict, format!("That upload has a file called {name} already."));
        }
        Ok(upload)
    }

    pub(super) async fn own_upload(&self, caller: &Caller, id: &str) -> Outcome<Upload> {
        self.found(id, |upload: &Upload| upload.owner == caller.email()).await
    }

    pub(super) fn upload_folder(&self, id: &str) -> PathBuf {
        self.home.store.upload_folder(id)
    }

    /// The upload's files are then on this host.
    pub(super) async fn path_of(&self, upload: &Upload) -> Result<PathBuf> {
        Ok(self.home.store.fetch_upload(&upload.id).await?.join(&upload.name))
    }

    /// Brings the uploads that stored inputs name to this host. Another replica or home may have stored them.
    pub(super) async fn with_files_here(&self, mut inputs: Inputs) -> Result<Inputs> {
        for value in inputs.values_mut() {
            if let value::Value::File(path) = value
                && let Some((id, name)) = path.parent().and_then(Path::file_name).zip(path.file_name())
            {
                *path = self.home.store.fetch_upload(&id.to_string_lossy()).await?.join(name);
            }
        }
        Ok(inputs)
    }

    /// Values as the command line would have them. That of a `file` input is the id of one of her uploads.
    pub(super) async fn given_inputs(
        &self,
        caller: &Caller,
        tool: &Tool,
        given: &Map<String, Value>,
    ) -> Outcome<Vec<(String, String)>> {
        let mut texts = Vec::new();
        for (name, value) in given {
            let Some((own, input)) = tool
                .inputs
                .get_key_value(name)
                .or_else(|| tool.inputs.iter().find(|(own, _)| plain_name(own) == plain_name(name)))
            else {
                let known: Vec<&str> = tool.inputs.keys().map(String::as_str).collect();
                return refuse(
                    Code::InvalidInput,
                    format!("The tool has no input {name}. It has: {}.", known.join(", ")),
                );
            };
            let text = match value {
                Value::Null => continue,
                Value::String(text) => text.clone(),
                // JSON has a decimal point, whatever the tool's sheets have.
                Value::Number(number) if input.decimal_mark == Some(DecimalMark::Comma) => {
                    number.to_string().replace('.', ",")
                }
                Value::Bool(_) | Value::Number(_) => value.to_string(),
                _ => {
                    return refuse(
                        Code::InvalidInput,
                        format!("The input {name} is a text, number or boolean."),
                    );
                }
            };
            let text = match input.kind {
                InputType::File if !text.is_empty() => {
                    let upload = self.own_upload(caller, &text).await.or_else(|_| {
                        refuse(
                            Code::InvalidInput,
                            format!("The input {name} is a file. Upload it, and give the upload's id."),
                        )
                    });
                    self.path_of(&upload?).await?.display().to_string()
                }
                _ => text,
            };
            texts.push((own.clone(), text));
        }
        Ok(texts)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_never_leads_out_of_its_folder() {
        for name in ["", ".", "..", "../a", "a/b", r"a\b", "c:a", "nul.csv", "COM1", "a\n", "a."] {
            assert!(!super::is_plain_file_name(name), "{name}");
        }
        assert!(["Claims (März).xlsx", "common.csv"].into_iter().all(super::is_plain_file_name));
    }
}
