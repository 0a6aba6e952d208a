//! Each request's answer, in the protocol's terms.

use std::collections::HashMap;

use gen_lsp_types::{
    self as lsp, CompletionItemKind as Item, InsertTextFormat, LspRequestMethod as Method,
    SymbolKind, TextDocumentIdentifier, TextDocumentPositionParams as At, TextEdit, WorkspaceEdit,
};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};
use udonasm::Severity;
use udonasm::ide::{Call, Completion, Completions, Edit, Form, Kind, Position, Problem};

use super::transport::Answer;
use super::workspace::{View, Workspace};

/// More than the SDK has types.
const MOST_ITEMS: usize = 1200;

pub type Refusal = (ErrorCode, String);

/// The part of some parameters that an answer needs.
fn read<'a, T: Deserialize<'a>>(part: &'a Value) -> Result<T, Refusal> {
    T::deserialize(part).map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))
}

pub fn answer(
    workspace: &mut Workspace,
    method: &str,
    parameters: &Value,
    takes_snippets: bool,
) -> Result<Answer, Refusal> {
    let view = read(&parameters["textDocument"]).and_then(|TextDocumentIdentifier { uri }| {
        workspace.view(&uri).ok_or((ErrorCode::InvalidParams, format!("{uri} isn't open")))
    });
    Ok(match Method::from(method) {
        Method::TextDocumentCompletion => {
            Answer::of(completions(&view?, &read(parameters)?, takes_snippets))
        }
        Method::TextDocumentHover => Answer::of(hover(&view?, &read(parameters)?)),
        Method::TextDocumentSignatureHelp => Answer::of(signatures(&view?, &read(parameters)?)),
        Method::TextDocumentDefinition => Answer::of(definition(&view?, &read(parameters)?)),
        Method::TextDocumentReferences => Answer::of(references(&view?, &read(parameters)?)),
        Method::TextDocumentRename => Answer::of(rename(&view?, &read(parameters)?)?),
        Method::TextDocumentDocumentSymbol => Answer::of(symbols(&view?)),
        Method::TextDocumentFormatting => Answer::of(formatting(&view?)),
        Method::TextDocumentCodeAction => Answer::of(fixes(&view?, read(&parameters["range"])?)),
        _ => return Err((ErrorCode::MethodNotFound, format!("no `{method}` here"))),
    })
}

fn position(view: &View, at: &At) -> Position {
    Position { file: view.file, offset: view.lines().offset(at.position) }
}

fn own_problems(view: &View) -> impl Iterator<Item = Problem> {
    view.document.problems().into_iter().filter(|problem| problem.place.file == view.file)
}

pub fn diagnostics(view: &View) -> Vec<lsp::Diagnostic> {
    own_problems(view).map(|problem| diagnostic(view, &problem)).collect()
}

fn diagnostic(view: &View, problem: &Problem) -> lsp::Diagnostic {
    let related = problem.related.iter().map(|(place, text)| {
        lsp::DiagnosticRelatedInformation::new(view.location(place), text.clone())
    });
    lsp::Diagnostic {
        range: view.range(&problem.place),
        severity: Some(match problem.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            _ => lsp::DiagnosticSeverity::Warning,
        }),
        code: Some(problem.code.into()),
        source: Some("udonasm".into()),
        message: problem.message.clone().into(),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

fn kinds(kind: Kind) -> (Item, SymbolKind) {
    match kind {
        Kind::Variable | Kind::MacroParameter => (Item::Variable, SymbolKind::Variable),
        Kind::Label => (Item::Reference, SymbolKind::Key),
        Kind::Event => (Item::Event, SymbolKind::Event),
        Kind::Macro => (Item::Function, SymbolKind::Function),
        Kind::Extern => (Item::Method, SymbolKind::Method),
        Kind::Property => (Item::Property, SymbolKind::Property),
        Kind::Type => (Item::Class, SymbolKind::Class),
        Kind::EnumMember => (Item::EnumMember, SymbolKind::EnumMember),
        _ => (Item::Keyword, SymbolKind::Constant),
    }
}

fn code_block(text: &str) -> lsp::MarkupContent {
    let fence = udonasm::report::backticks(text, 3);
    let value = format!("{fence}uasm\n{}\n{fence}", text.trim_end());
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

fn completions(view: &View, at: &At, takes_snippets: bool) -> Option<lsp::CompletionList> {
    let at = position(view, at);
    let Completions { place, items, .. } = view.document.completions(at)?;
    let (text, range) = (view.lines().text, view.range(&place));
    let line = text[..place.bytes.start].rsplit(['\r', '\n']).next().unwrap_or_default();
    let line_break = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
    let item = |(rank, Completion { label, kind, detail, pieces, .. }): (usize, Completion)| {
        // Editors indent the lines of a snippet themselves.
        let (new, format) = match takes_snippets {
            true => (snippet(&pieces), InsertTextFormat::Snippet),
            false => (pieces.concat().replace('\n', &line_break), InsertTextFormat::PlainText),
        };
        lsp::CompletionItem {
            label,
            kind: Some(kinds(kind).0),
            sort_text: Some(format!("{rank:05}")),
            // They are chosen already, and by more than their first letters.
            filter_text: Some(text[place.bytes.start..at.offset].to_owned()),
            insert_text_format: Some(format),
            text_edit: Some(TextEdit::new(range, new).into()),
            documentation: (!detail.is_empty()).then(|| code_block(&detail).into()),
            ..Default::default()
        }
    };
    let items = items.into_iter().take(MOST_ITEMS).enumerate().map(item).collect();
    Some(lsp::CompletionList { is_incomplete: true, items, ..Default::default() })
}

fn snippet(pieces: &[String]) -> String {
    let piece = |(index, piece): (usize, &String)| {
        let text = piece.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
        if index % 2 == 0 { text } else { format!("${{{}:{text}}}", index.div_ceil(2)) }
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn hover(view: &View, at: &At) -> Option<lsp::Hover> {
    let (place, text) = view.document.hover(position(view, at))?;
    Some(lsp::Hover { contents: code_block(&text).into(), range: Some(view.range(&place)) })
}

fn signatures(view: &View, at: &At) -> Option<Value> {
    let Call { forms, argument, .. } = view.document.call(position(view, at))?;
    let active = forms.iter().position(|form| form.parameters.len() > argument).unwrap_or(0);
    let signature = |form: &Form| {
        let parameters: Vec<_> = form.parameters.iter().map(|it| json!({ "label": it })).collect();
        json!({ "label": form.label, "parameters": parameters })
    };
    let signatures: Vec<_> = forms.iter().map(signature).collect();
    Some(
        json!({ "signatures": signatures, "activeSignature": active, "activeParameter": argument }),
    )
}

fn definition(view: &View, at: &At) -> Option<lsp::Location> {
    Some(view.location(&view.document.definition(position(view, at))?))
}

fn references(view: &View, asked: &lsp::ReferenceParams) -> Vec<lsp::Location> {
    let at = position(view, &asked.text_document_position_params);
    let left_out = view.document.definition(at).filter(|_| !asked.context.include_declaration);
    let places = view.document.references(at).into_iter();
    places.filter(|it| Some(it) != left_out.as_ref()).map(|it| view.location(&it)).collect()
}

fn workspace_edit(view: &View, edits: &[Edit]) -> WorkspaceEdit {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for Edit { place, text, .. } in edits {
        let lsp::Location { uri, range } = view.location(place);
        changes.entry(uri).or_default().push(TextEdit::new(range, text.clone()));
    }
    WorkspaceEdit { changes: Some(changes), ..Default::default() }
}

fn rename(view: &View, asked: &lsp::RenameParams) -> Result<WorkspaceEdit, Refusal> {
    let at = position(view, &asked.text_document_position_params);
    let edits = view.document.rename(at, &asked.new_name);
    Ok(workspace_edit(view, &edits.map_err(|cause| (ErrorCode::RequestFailed, cause.to_string()))?))
}

fn symbols(view: &View) -> Vec<lsp::SymbolInformation> {
    let own = view.document.symbols().into_iter().filter(|symbol| symbol.place.file == view.file);
    own.map(|it| {
        let about = lsp::BaseSymbolInformation::new(it.name, kinds(it.kind).1, None, None);
        lsp::SymbolInformation::new(None, view.location(&it.place), about)
    })
    .collect()
}

/// A text with syntax errors is left as it is.
fn formatting(view: &View) -> Vec<TextEdit> {
    let text = view.lines().text;
    let formatted = udonasm::format(text.as_bytes()).ok().flatten();
    let new = formatted.and_then(|bytes| String::from_utf8(bytes).ok()).filter(|new| new != text);
    Vec::from_iter(new.map(|new| TextEdit::new(view.lines().range(&(0..text.len())), new)))
}

fn fixes(view: &View, range: lsp::Range) -> Vec<lsp::CodeAction> {
    let [start, end] = [range.start, range.end].map(|side| view.lines().offset(side));
    let mut actions = Vec::new();
    for problem in own_problems(view) {
        let touches = problem.place.bytes.start <= end && start <= problem.place.bytes.end;
        for (rank, fix) in problem.fixes.iter().enumerate().filter(|_| touches) {
            actions.push(lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QuickFix),
                is_preferred: Some(rank == 0),
                diagnostics: Some(vec![diagnostic(view, &problem)]),
                edit: Some(workspace_edit(view, &fix.edits)),
                ..Default::default()
            });
        }
    }
    actions
}
