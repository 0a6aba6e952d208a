#![no_main]

use udonasm::Format;
use udonasm::inspect::Scene;
use udonasm::project::{Memory, Project};

// A NUL parts the prefab from the scene. The guids are those of the tests' sample project.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (prefab, file) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(0));
    let program = |index: usize| udonasm::save(&udonasm_fuzz::PROGRAMS[index], Format::Asset).unwrap();
    let files = [
        ("Hall.unity", '2', file.strip_prefix(&[0]).unwrap_or(file).to_vec()),
        ("Player.prefab", '1', prefab.to_vec()),
        ("Lamp.asset", 'a', program(0)),
        ("Switch.asset", 'b', program(1)),
    ];
    let with_meta = |(path, digit, content): (&str, char, _)| {
        let meta = format!("guid: {}", digit.to_string().repeat(32));
        [(path.to_owned(), content), (format!("{path}.meta"), meta.into_bytes())]
    };
    let project = Project::new("", files.into_iter().flat_map(with_meta).collect::<Memory>());
    if let Ok(scene) = project.scene("Hall.unity".as_ref()) {
        assert!(scene.changes_since(&Scene::default()).len() >= scene.behaviours.len());
        assert!(scene.changes_since(&scene).is_empty());
        scene.check(None).to_string();
    }
});
