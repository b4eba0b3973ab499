//! What sentence-transformers adds to a network: prompts, a limit on length, and pooling.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::folder::Folder;
use crate::Result;

#[derive(Clone, Copy)]
pub enum Pooling {
    First,
    Mean { with_prompt: bool },
}

#[derive(Clone, Copy)]
pub enum Prompt {
    Query,
    Document,
}

pub struct Sentence {
    pub pooling: Pooling,
    pub input: Input,
    query_prompt: String,
    document_prompt: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Input {
    pub max_seq_length: Option<usize>,
    pub do_lower_case: bool,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prompts {
    prompts: HashMap<String, String>,
    default_prompt_name: Option<String>,
}

impl Sentence {
    pub fn read(folder: &mut Folder) -> Result<Self> {
        let pooling = Pooling::read(folder)?;
        let input = Input::read(folder)?;
        let Prompts { prompts, default_prompt_name } =
            folder.optional_json("config_sentence_transformers.json")?.unwrap_or_default();
        let first_of = |names: &[&str]| {
            let names = names.iter().copied().chain(default_prompt_name.as_deref());
            names
                .filter_map(|name| prompts.get(name))
                .find(|text| !text.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        let (query_prompt, document_prompt) =
            (first_of(&["query"]), first_of(&["document", "passage", "corpus"]));
        Ok(Self { pooling, input, query_prompt, document_prompt })
    }

    pub fn prompt(&self, kind: Prompt) -> &str {
        match kind {
            Prompt::Query => &self.query_prompt,
            Prompt::Document => &self.document_prompt,
        }
    }
}

impl Input {
    pub fn read(folder: &mut Folder) -> Result<Self> {
        let mut input: Self = folder.optional_json("sentence_bert_config.json")?.unwrap_or_default();
        if input.max_seq_length.is_none() {
            let settings: Value = folder.optional_json("tokenizer_config.json")?.unwrap_or_default();
            // "No limit" is written as 1e30.
            input.max_seq_length =
                settings.get("model_max_length").and_then(Value::as_f64).map(|n| n as usize);
        }
        Ok(input)
    }
}

impl Pooling {
    fn read(folder: &mut Folder) -> Result<Self> {
        let modules: Vec<Module> = folder.optional_json("modules.json")?.ok_or_else(|| {
            folder.unsupported("it has no modules.json, so it is not a sentence-transformers embedding model")
        })?;
        let steps: Vec<(&str, &str)> = modules
            .iter()
            .map(|step| (step.class.rsplit('.').next().unwrap_or_default(), &*step.path))
            .collect();
        let ([("Transformer", ""), ("Pooling", path)]
        | [("Transformer", ""), ("Pooling", path), ("Normalize", _)]) = steps.as_slice()
        else {
            let found = steps.iter().map(|(class, _)| *class).collect::<Vec<_>>().join(", ");
            let known = "a Transformer in the folder itself, Pooling and Normalize";
            return Err(folder.unsupported(format!("its modules are {found}, and only {known} can run")));
        };

        let settings: Map<String, Value> = folder.json(&format!("{path}/config.json"))?;
        let modes: Vec<&str> = settings
            .iter()
            .filter_map(|(key, value)| match value {
                Value::String(mode) if key == "pooling_mode" => Some(mode.as_str()),
                Value::Bool(true) => key.strip_prefix("pooling_mode_"),
                _ => None,
            })
            .collect();
        let with_prompt = settings.get("include_prompt") != Some(&Value::Bool(false));
        match modes.as_slice() {
            ["cls" | "cls_token"] => Ok(Self::First),
            ["mean" | "mean_tokens"] => Ok(Self::Mean { with_prompt }),
            other => Err(folder.unsupported(format!("its pooling is {other:?}, not CLS or mean"))),
        }
    }
}
