// Calls C, which the link can inline, and uses enough of the standard library to need its object files.
use std::collections::BTreeMap;

#[repr(C)]
struct Point { x: i32, y: f64 }

extern "C" {
    fn scaled_in_c(point: Point, by: i32) -> Point;
}

#[link_section = "notes"]
#[used]
static NOTE: [u8; 4] = *b"rust";

#[no_mangle]
pub extern "C" fn run(count: i32) -> i32 {
    let mut seen = BTreeMap::new();
    for i in 0..count {
        let point = unsafe { scaled_in_c(Point { x: i, y: 0.5 }, 3) };
        seen.insert(format!("{:03}", point.x % 7), (point.y as u128) << 100);
    }
    seen.iter().map(|(key, value)| key.parse::<i32>().unwrap() + (value >> 100) as i32).sum()
}
