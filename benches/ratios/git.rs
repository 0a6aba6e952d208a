//! The rows for git: two commits, against the same files in two folders.

use std::fs;
use std::process::Command;

use udonasm::Format;

use crate::{Bench, Result, compile, udonasm};

const LAMP: &str = include_str!("../../tests/project/lamp.uasm");
const PREFAB: &str = include_str!("../../tests/project/Player.prefab");

/// Each file's path below `Assets`, its guid and its content.
type Files = Vec<(String, u128, Vec<u8>)>;

/// A source and its compiled asset. One program differs, so that the review says no.
fn program(guid: u128, is_new: bool) -> Result<Files> {
    let text = if is_new && guid == 0 { LAMP.replace("maker", "builder") } else { LAMP.to_owned() };
    let signed = format!(".asset_start .signature \"0{}\" .asset_end\n{text}", u8::from(is_new));
    let source = format!(
        "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {{fileID: 1, guid: {:032x}}}\n  \
         m_EditorClassIdentifier: \n  serializedUdonProgramAsset: {{fileID: 1, guid: {:032x}}}\n",
        9, !guid
    );
    Ok(vec![
        (format!("Lamp{guid}.asset"), guid, source.into()),
        (
            format!("SerializedUdonPrograms/{guid:032x}.asset"),
            !guid,
            compile(&signed, Format::Asset)?,
        ),
    ])
}

fn rebuilt_programs(is_new: bool) -> Result<Files> {
    Ok((0..2000).map(|guid| program(guid, is_new)).collect::<Result<Vec<_>>>()?.concat())
}

fn changed_prefabs(is_new: bool) -> Result<Files> {
    let mut files = program(u128::from_str_radix(&"a".repeat(32), 16)?, false)?;
    for guid in 0..300 {
        let brightness = format!("brightness: {}.{guid}", u8::from(is_new));
        let prefab = PREFAB.replace("brightness: 0.9", &brightness);
        files.push((format!("Player{guid}.prefab"), guid, prefab.into()));
    }
    Ok(files)
}

impl Bench {
    pub fn git(&mut self) -> Result<()> {
        self.run_git("init --quiet")?;
        let cases: [(_, fn(_) -> _); 2] = [
            ("300 changed prefabs", changed_prefabs),
            ("2,000 rebuilt programs", rebuilt_programs),
        ];
        for (number, (name, files)) in cases.into_iter().enumerate() {
            for (side, is_new) in [(format!("old{number}"), false), (format!("new{number}"), true)]
            {
                let assets = self.path(&side).join("Assets");
                fs::create_dir_all(assets.join("SerializedUdonPrograms"))?;
                for (path, guid, content) in files(is_new)? {
                    fs::write(assets.join(format!("{path}.meta")), format!("guid: {guid:032x}\n"))?;
                    fs::write(assets.join(path), content)?;
                }
                self.run_git(&format!("--work-tree {side} add --all"))?;
                self.run_git(&format!("--work-tree {side} commit --quiet --message {side}"))?;
            }
            let in_folders = udonasm(&format!("diff old{number} new{number}"));
            let name = format!("`git diff` of {name}");
            self.time(&name, &udonasm("git diff HEAD~1 HEAD"), "two folders", &in_folders, 5.0)?;
        }
        Ok(())
    }

    fn run_git(&self, line: &str) -> Result<()> {
        let settings = "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0";
        let mut git = Command::new("git");
        git.current_dir(self.folder.path()).args(settings.split(' ')).args(line.split(' '));
        if git.status()?.success() { Ok(()) } else { Err(format!("`git {line}` failed").into()) }
    }
}
