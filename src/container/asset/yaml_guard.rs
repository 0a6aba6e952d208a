//! Refuses the YAML that would make the parser take unbounded time or memory.

use super::error::AssetError;
use crate::base::limits::Limit;

pub fn check(yaml: &str) -> Result<(), AssetError> {
    Limit::YAML_SIZE.check(yaml.len())?;
    let (mut line, mut brackets, mut indentation) = (1, 0_usize, Some(0));
    // Quotes, brackets and `*` mean nothing in the middle of a plain value.
    let mut at_value_start = true;
    let mut bytes = yaml.bytes().peekable();
    while let Some(byte) = bytes.next() {
        indentation =
            indentation.filter(|_| matches!(byte, b' ' | b'-' | b'?')).map(|width| width + 1);
        let before_space = bytes.peek().is_none_or(u8::is_ascii_whitespace);
        match byte {
            b'\n' => (line, indentation, at_value_start) = (line + 1, Some(0), true),
            b'"' | b'\'' if at_value_start => {
                while let Some(inside) = bytes.next().filter(|&inside| inside != byte) {
                    line += usize::from(inside == b'\n');
                    bytes.next_if(|_| byte == b'"' && inside == b'\\');
                }
            }
            b'*' if at_value_start => return Err(AssetError::YamlAlias(line)),
            b'&' | b'!' if at_value_start => {
                while bytes.next_if(|next| !b" \t\r\n[]{},".contains(next)).is_some() {}
            }
            b'#' if at_value_start => while bytes.next_if(|&next| next != b'\n').is_some() {},
            b'[' | b'{' if at_value_start || brackets > 0 => {
                (brackets, at_value_start) = (brackets + 1, true)
            }
            b']' | b'}' => brackets = brackets.saturating_sub(1),
            b':' | b',' => at_value_start = brackets > 0 || (byte == b':' && before_space),
            b'-' | b'?' if before_space => {}
            _ => at_value_start &= byte.is_ascii_whitespace(),
        }
        Limit::YAML_NESTING.check(brackets + indentation.unwrap_or(0) / 2)?;
    }
    Ok(())
}
