//! Tests of udonasm as its users meet it: the binary, and the library's public API.
//!
//! After a change to what is printed, `INSTA_UPDATE=always cargo test` rewrites the snapshots.

mod addresses;
mod api;
mod archives;
mod check;
mod classes;
mod commands;
mod constants;
mod conventions;
mod damaged;
mod decompile;
mod examples;
mod explain;
mod findings;
mod floors;
mod folders;
mod git;
mod git_cases;
mod hazards;
mod includes;
mod info;
mod language;
mod library;
mod limits;
mod lsp;
mod manual;
mod names;
mod overwriting;
mod projects;
mod rebuilds;
mod released;
mod reports;
mod review;
mod review_csharp;
mod sample_project;
mod sandbox;
mod scenarios;
mod scenes;
mod sources;
mod statements;
mod tangled;
mod unity;
mod unseen;
mod variants;
