//! The library's model of a project.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use udonasm::Error;
use udonasm::project::{FileError, Files, Memory, Project};

use crate::sample_project::{self, LAMP_PATH, SWITCH_PATH, guid};

/// The sample, in which the lamp's source names its script.
pub fn sample() -> sample_project::Project {
    let script = "namespace Demo { abstract class Light {} class Lamp : Light {} }";
    let pointer = format!("  sourceCsScript: {{fileID: 1, guid: {}}}\n  serializedUdon", guid('5'));
    let project = sample_project::Project::new().with("Assets/Lamp.cs", script);
    project.edit("Assets/Lamp.asset", "  serializedUdon", &pointer)
}

fn open(sample: &sample_project::Project) -> Project {
    Project::new("World", Memory::from_iter(sample.files()))
}

fn paths(project: &Project) -> Vec<Vec<PathBuf>> {
    project.programs().iter().map(|parts| parts.paths().map(PathBuf::from).collect()).collect()
}

#[test]
fn each_program_is_listed_once_with_the_parts_that_it_has() {
    let lamp = ["Assets/Lamp.asset", LAMP_PATH, "Assets/Lamp.cs"].map(PathBuf::from);
    let switch = ["Assets/Switch.asset", SWITCH_PATH].map(PathBuf::from);
    let project = open(&sample());
    assert_eq!(paths(&project), [&lamp[..], &switch]);
    for path in &lamp {
        assert_eq!(project.parts(path).as_ref(), project.programs().first());
    }
    let lacking = open(&sample().without(LAMP_PATH).without("Assets/Switch.asset"));
    assert_eq!(paths(&lacking), [vec![switch[1].clone()], vec![lamp[0].clone(), lamp[2].clone()]]);
}

#[test]
fn a_type_id_names_its_class_and_a_base_class() {
    let project = open(&sample());
    // The first eight bytes of the SHA-256 of each name, as `sha256sum` gives them.
    for (name, bytes) in
        [("Demo.Lamp", 0xa564_bbb0_3b89_2ca7), ("Demo.Light", 0x7db7_22ab_7203_8877)]
    {
        assert_eq!(project.class(i64::from_le_bytes(u64::to_be_bytes(bytes))), Some(name));
    }
    assert_eq!(project.class(1), None);
}

#[test]
fn a_program_is_found_in_the_scenes_and_prefabs_that_use_it() {
    let project = open(&sample());
    let uses = project.uses(&project.programs()[0]).unwrap();
    let uses: Vec<_> =
        uses.iter().map(|(path, it)| (path.to_str().unwrap(), &*it.object)).collect();
    assert_eq!(
        uses,
        [("Assets/Hall.unity", "Hall/Stage/UI"), ("Assets/Player.prefab", "Player/UI")]
    );
}

/// Notes each file that is opened, and refuses to be listed.
struct Watched(Memory, Arc<Mutex<Vec<PathBuf>>>);

impl Files for Watched {
    fn list(&self, _: &Path) -> Vec<Result<PathBuf, FileError>> {
        panic!("the whole project was listed")
    }

    fn has(&self, path: &Path) -> bool {
        self.0.has(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        self.1.lock().unwrap().push(path.to_owned());
        self.0.open(path)
    }
}

#[test]
fn one_file_costs_one_files_work() {
    for (path, count) in [(LAMP_PATH, 1), ("Assets/Lamp.asset", 4)] {
        let opened = Arc::default();
        let files = Watched(Memory::from_iter(sample().files()), Arc::clone(&opened));
        let project = Project::new("", files).only([(path.into(), path.into())]);
        let program = project.input(path.as_ref()).unwrap().into_program(None).unwrap();
        assert_eq!(program.class_name().unwrap(), "Demo.Lamp");
        assert_eq!(opened.lock().unwrap().len(), count, "{opened:?}");
    }
}
