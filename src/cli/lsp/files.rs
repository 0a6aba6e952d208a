//! How the protocol names files, and places in them.

use gen_lsp_types::{Position, Range, Uri};
use line_index::{LineIndex, TextSize, WideEncoding::Utf16, WideLineCol};

/// A file's path, whichever escapes the editor chose. A text that was never saved has only its URI.
pub fn name_of(uri: &Uri) -> String {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    path.map_or(uri.to_string(), |path| path.to_string_lossy().replace('\\', "/"))
}

/// Turns offsets into lines and UTF-16 columns, and back.
pub struct Lines<'a> {
    pub text: &'a str,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        // To the protocol, a carriage return alone ends a line too.
        Self { text, index: LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")) }
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        let [start, end] = [bytes.start, bytes.end].map(|offset| {
            let narrow = self.index.try_line_col(TextSize::new(offset as u32));
            let wide = narrow.and_then(|narrow| self.index.to_wide(Utf16, narrow));
            wide.map_or(Position::default(), |wide| Position::new(wide.line, wide.col))
        });
        Range { start, end }
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character: col }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.text.len() };
        let column = self.index.to_utf8(Utf16, WideLineCol { line, col }).map_or(col, |it| it.col);
        let content = self.text[range].trim_end_matches(['\r', '\n']);
        usize::from(range.start()) + content.floor_char_boundary(column as usize)
    }
}
