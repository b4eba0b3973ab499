//! From a file's bytes to questions, each with the documents that should answer it.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lantai_extract::{decode, invalid_text_warning};
use serde_json::{Map, Value};

use super::expected::Reference;
use super::table;

pub struct Question {
    /// Where it is first asked.
    pub line: usize,
    pub text: String,
    /// Empty if it should have no answer.
    pub expected: Vec<Expected>,
}

pub struct Expected {
    pub line: usize,
    pub document: Reference,
    pub grade: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Question,
    Expected,
    Grade,
}

impl Field {
    /// Only letters count, so `Expected 2` is a further column of documents.
    pub fn named(heading: &str) -> Option<Self> {
        let letters: String = heading.chars().filter(|it| it.is_alphabetic()).collect();
        match letters.to_lowercase().as_str() {
            "question" | "questions" | "query" | "问题" | "查询" => Some(Self::Question),
            "expected" | "expecteddocument" | "expecteddocuments" | "预期文档" | "期望文档" => {
                Some(Self::Expected)
            }
            "grade" | "相关度" => Some(Self::Grade),
            _ => None,
        }
    }
}

impl Question {
    /// A grade that is not a number is given as `None`.
    pub fn new(line: usize, text: &str, graded: Vec<(Reference, Option<f64>)>) -> Result<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        ensure!(!text.is_empty(), "the question is empty; write it on each of its rows");
        let expected = graded.into_iter().map(|(document, grade)| {
            let grade = grade.filter(|grade| (0.0..=100.0).contains(grade));
            Ok(Expected { line, document, grade: grade.context("a grade must be a number from 0 to 100")? })
        });
        Ok(Self { line, text, expected: expected.collect::<Result<_>>()? })
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Question>> {
    let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
    ensure!(!is_workbook, "this is a workbook; save its sheet as CSV UTF-8");
    let text = decode(bytes).map_err(|cause| anyhow!("{cause}"))?;
    if let Some(warning) = invalid_text_warning(&text) {
        bail!("{warning} Save the file as UTF-8.");
    }
    let is_json = text.trim_start_matches(|it: char| it == '[' || it.is_whitespace()).starts_with('{');
    let rows = if is_json { json_lines(&text)? } else { table::read(&text)? };
    ensure!(!rows.is_empty(), "there are no questions in it");
    merge(rows)
}

fn json_lines(text: &str) -> Result<Vec<Question>> {
    // Files that were joined repeat their byte order mark.
    let lines = (1..).zip(text.lines().map(|row| row.trim_start_matches('\u{feff}').trim()));
    let read = |(line, row)| json_line(line, row).with_context(|| format!("line {line}"));
    lines.filter(|(_, row)| !row.is_empty()).map(read).collect()
}

fn json_line(line: usize, row: &str) -> Result<Question> {
    let object: Map<String, Value> = serde_json::from_str(row).map_err(|fault| {
        anyhow!(
            "each line must be one whole JSON object, and this one fails at column {}",
            fault.column().max(1)
        )
    })?;
    let field = |field| {
        let mut values = object.iter().filter(|(name, _)| Field::named(name) == Some(field));
        match (values.next(), values.next()) {
            (Some((one, _)), Some((other, _))) => bail!("`{one}` and `{other}` mean the same; keep one"),
            (found, _) => Ok(found.map(|(_, value)| value)),
        }
    };
    let text =
        field(Field::Question)?.and_then(Value::as_str).context("`question` must be there, as text")?;
    let grade = field(Field::Grade)?.filter(|grade| !grade.is_null()).map_or(Some(1.0), Value::as_f64);
    let shape = "`expected` must be a document, a list of them, or an object from documents to grades";
    let named = |name: &Value| Ok((Reference::parse(name.as_str().context(shape)?)?, grade));
    let graded = match field(Field::Expected)? {
        None => bail!("`expected` is missing; give [] for a question that should have no answer"),
        Some(Value::Null) => Vec::new(),
        Some(Value::String(cell)) => Reference::parse_list(cell)?.into_iter().map(|it| (it, grade)).collect(),
        Some(Value::Array(names)) => names.iter().map(named).collect::<Result<_>>()?,
        Some(Value::Object(grades)) => {
            let graded = grades.iter().map(|(name, grade)| Ok((Reference::parse(name)?, grade.as_f64())));
            graded.collect::<Result<_>>()?
        }
        Some(_) => bail!(shape),
    };
    Question::new(line, text, graded)
}

fn merge(rows: Vec<Question>) -> Result<Vec<Question>> {
    let mut merged = HashMap::new();
    for Question { line, text, expected } in rows {
        let question = merged.entry(text.clone()).or_insert(Question { line, text, expected: Vec::new() });
        for new in expected {
            match question.expected.iter().find(|old| old.document == new.document) {
                Some(old) => ensure!(
                    old.grade == new.grade,
                    "line {line}: line {} gives this document another grade for the same question",
                    old.line
                ),
                None => question.expected.push(new),
            }
        }
    }
    let mut questions: Vec<_> = merged.into_values().collect();
    questions.sort_by_key(|question| question.line);
    // Zero is how a set of judgements says that a document does not answer.
    questions.iter_mut().for_each(|question| question.expected.retain(|it| it.grade > 0.0));
    Ok(questions)
}
