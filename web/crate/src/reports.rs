//! What `check`, `diff` and `explain` answer.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use udonasm::report::{Candidate, Explanation, FileFindings, Reviewer, View};
use udonasm::vm::Address;
use udonasm::{Api, printable, shown};

use crate::failure::{Answer, Failure};
use crate::host::{counting, progress};
use crate::opened::{Item, Opened};
use crate::picked::Picked;

/// Of one file, or of all.
pub fn findings(opened: &Opened, key: Option<&str>, api: Option<&Api>) -> Answer {
    let items = match key {
        Some(key) => vec![opened.item(key)?],
        None => opened.items(|it| it.may_be_program() || it.is_scene()),
    };
    let (mut files, mut checked, mut samples) = (Vec::new(), 0, 0);
    let (mut prefabs, mut lacking) = (BTreeSet::new(), Vec::new());
    for item in counting(items) {
        let text = match FileFindings::of(&item.project, &item.path, api, false) {
            Ok(Some(FileFindings { report, caveats, missing_prefabs, name, .. })) => {
                lacking.extend((!missing_prefabs.is_empty()).then_some(&item.key));
                prefabs.extend(missing_prefabs);
                let caveats = caveats.iter().map(|it| format!("warning: {}\n", printable(it)));
                caveats.chain([report.render(&name, false)]).collect()
            }
            Ok(None) => {
                samples += 1;
                continue;
            }
            Err(error) if item.is_passed_over(&error) => continue,
            Err(error) => Failure::of(&error).0,
        };
        checked += 1;
        if !text.is_empty() {
            files.push(json!({ "key": item.key, "text": text }));
        }
    }
    let lack = lack_of_prefabs(&prefabs, &lacking);
    Ok(json!({ "files": files, "checked": checked, "samples": samples, "lack": lack }))
}

/// One warning for all files, since they tend to lack the same models and packages.
fn lack_of_prefabs(guids: &BTreeSet<String>, files: &[&String]) -> Option<String> {
    let (guid, file) = (guids.first()?, files.first()?);
    let others =
        if guids.len() > 1 { format!(" and {} more", guids.len() - 1) } else { String::new() };
    let places =
        if files.len() > 1 { format!(", in {} files in all", files.len()) } else { String::new() };
    Some(format!(
        "warning: {file}: the prefab {guid}{others} can't be found{places}; of an instance, only the \
         overrides are known\n"
    ))
}

pub fn review(sides: [&Opened; 2], view: &str, api: Option<&Api>) -> Answer {
    let (old, new) = match sides.map(|it| &it.places[..]) {
        [[old], [new]] if old.is_folder == new.is_folder => (old, new),
        _ => return Err(Failure::plain("a review compares two files, or two folders or packages")),
    };
    let view = match view {
        "csharp" => View::CSharp,
        "instructions" => View::Instructions,
        _ => View::AsWritten,
    };
    let done = AtomicUsize::new(0);
    let step = |all| progress(done.fetch_add(1, Ordering::Relaxed) + 1, all);
    let reviewer = Reviewer::new(&old.project, &new.project).view(view).api(api).progress(&step);
    let review =
        if new.is_folder { reviewer.folders() } else { reviewer.files([&old.inside, &new.inside]) };
    let warnings = review.warnings.iter();
    let messages = (review.errors().map(|it| Failure::of(it).0))
        .chain(warnings.map(|(path, it)| format!("warning: {}: {}\n", shown(path), printable(it))));
    Ok(json!({
        "html": review.html(false), "markdown": review.markdown(false),
        "isEmpty": review.is_empty(), "count": review.closing_count(),
        "messages": String::from_iter(messages),
    }))
}

pub fn explain(opened: Option<&Opened>, log: &Picked, api: Option<&Api>) -> Answer {
    let mut explanation = Explanation::of(&log.bytes()?).map_err(Failure::at(&log.path))?;
    let mut errors = String::new();
    for item in counting(opened.map(|it| it.items(Item::may_be_program)).unwrap_or_default()) {
        match explanation.search(&item.project, &item.path, api) {
            Ok(search) => explanation.add(search),
            Err(error) if item.is_passed_over(&error) => {}
            Err(error) => errors += &Failure::of(&error).0,
        }
    }
    let place = |fit: &Candidate| {
        let (class, _) = opened?.item(&fit.path).ok()?.class(api).ok()?;
        let name = format!("{}.{}", fit.name, fit.site.method.name);
        Some(
            json!({ "key": fit.path, "name": name, "line": class.line(Address(fit.site.address)) }),
        )
    };
    let exceptions = explanation.exceptions();
    let places =
        exceptions.iter().map(|it| Vec::from_iter(it.fits.iter().take(3).filter_map(place)));
    let text = explanation.text(&shown(&log.path));
    Ok(json!({ "text": text, "places": Vec::from_iter(places), "errors": errors }))
}
