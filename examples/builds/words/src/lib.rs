use regex::Regex;

/// Counts the words that start with a capital, in any script.
#[no_mangle]
pub extern "C" fn capitals() -> usize {
    let capital = Regex::new(r"\b\p{Lu}\p{Ll}+\b").unwrap();
    capital.find_iter("Émile met Ωμέγα and ada in Zürich, not in NYC").count()
}
