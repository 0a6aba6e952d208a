pub fn check(
    _: &crate::Program,
    _: &crate::source_map::SourceMap,
    _: Option<&crate::Api>,
    _: &mut crate::diagnostic::Findings,
) {
}
