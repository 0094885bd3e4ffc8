//! One run of the whole lab, held to the outcome that each experiment is there to show.

use std::collections::BTreeMap;

use serde_json::Value;

/// Strategy, fault, verdict, and words of the timeline that show it came about for the right reason.
const TEXTBOOK: &str = "
read-subtract-write | concurrency | 10 of 5, oversold 5, stock 4 | writes stock 4
redis-get-set | concurrency | 10 of 5, oversold 5, stock 4 | SET stock 4
decrement | concurrency | 10 of 5, oversold 5, stock -5 | decrements to -5
decrement-checked | concurrency | 5 of 5 | refused by the CHECK
mutex | concurrency | 5 of 5 | waits for its turn
mutex | a second instance | 2 of 1, oversold 1 | B on 2 reads stock 1
setnx | a second instance | 1 of 1 | B on 2 finds the lock taken
setnx | the holder fails | 0 of 5, undersold 5, stock 5 | A on 1 fails
setnx | the holder dies | 0 of 5, undersold 5, stock 5 | instance 1 dies
setnx-expire | the holder dies | 5 of 5 | finds the lock taken
setnx-expire | death right after locking | 0 of 5, undersold 5, stock 5 | the lock is busy
blind-del | death right after locking | 5 of 5 | finds the lock taken
blind-del | work outlasts the lease | 2 of 1, oversold 1 | B on 2 reads stock 1
blind-del | the lease ends before the release | 3 of 2, oversold 1 | A on 1 DEL: deletes another
get-then-del | the lease ends before the release | 2 of 2 | A on 1 GET: the lock is no longer
get-then-del | a pause inside the release | 3 of 2, oversold 1 | A on 1 DEL: deletes another
atomic-release | a pause inside the release | 2 of 2 | A on 1 finds that it has lost the lock
atomic-release | work outlasts the lease | 2 of 1, oversold 1 | B on 2 reads stock 1
try-once | contention | 1 of 5, undersold 4, stock 4 | the lock is busy
watchdog | work outlasts the lease | 1 of 1 | B on 2 finds the lock taken
watchdog | a frozen holder | 2 of 1, oversold 1 | B on 2 takes the redis lock
watchdog | failover loses the lock | 2 of 1, oversold 1 | B on 2 takes the redis lock
redlock | two of five nodes down | 5 of 5 | takes the redlock lock
redlock | a node restarts empty | 2 of 1, oversold 1 | B on 2 takes the redlock lock
update-on-write | a stalled writer | wrong until expiry | a reader is shown stock 9
update-on-write | a stalled reader | wrong until expiry | a reader is shown stock 10
delete-on-write | a stalled writer | never wrong | a reader is shown stock 8
delete-on-write | a stalled reader | wrong until expiry | R on 1 caches stock 10
double-delete | a stalled writer | never wrong | a reader is shown stock 8
double-delete | a stalled reader | wrong until delete | R on 1 caches stock 10
double-delete | a reader stalled past the delay | wrong until expiry | R on 1 caches stock 10
key-queue | a stalled writer | never wrong | a reader is shown stock 8
key-queue | a stalled reader | never wrong | B on 1 waits for its turn
key-queue | a stalled reader, two instances | wrong until expiry | R on 1 caches stock 10
locked-fill | a stalled writer | never wrong | B on 2 finds the lock taken
locked-fill | a stalled reader, two instances | never wrong | B on 2 finds the lock taken
locked-fill | a reader frozen past the lease | wrong until expiry | R on 1 caches stock 10
flashstock | a stalled writer | never wrong | B on 2 finds the lock taken
flashstock | a stalled reader | never wrong | R on 1 is shown stock 10
flashstock | a stalled reader, two instances | wrong until delete | R on 1 is shown stock 10
flashstock | a reader stalled past the delay | never wrong | R on 1 is shown stock 10
flashstock | a reader frozen past the lease | never wrong | R on 1 is shown stock 10
";

/// Fault, verdict, and words of the timeline, for `fenced-lock` and `flashstock` alike.
const FENCED: &str = "
concurrency | 5 of 5 | is told: sold out
a second instance | 1 of 1 | B on 2 finds the lock taken
contention | 5 of 5 | A on 1 stalls
the holder fails | 5 of 5 | A on 1 fails
the holder dies | 5 of 5 | instance 1 dies
death right after locking | 5 of 5 | finds the lock taken
work outlasts the lease | 1 of 1 | B on 2 finds the lock taken
the lease ends before the release | 2 of 2 | C on 1 finds the lock taken
a pause inside the release | 2 of 2 | C on 1 finds the lock taken
a frozen holder | 1 of 1 | refused by the fence
failover loses the lock | 1 of 1 | refused by the fence
two of five nodes down | 5 of 5 | the redlock lock
a node restarts empty | 1 of 1 | refused by the fence
";

fn verdict(row: &Value) -> String {
    if let Some(stale_ms) = row["stale_ms"].as_u64() {
        return match row["healed_by"].as_str() {
            None if stale_ms == 0 => "never wrong".into(),
            healer => format!("wrong until {}", healer.unwrap()),
        };
    }
    let remarkable = ["oversold", "undersold", "stock"].into_iter().filter(|name| row[name] != 0);
    let remarks: String = remarkable.map(|name| format!(", {name} {}", row[name])).collect();
    format!("{} of {}{remarks}", row["sold"], row["supplied"])
}

fn story(row: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |at: &Value| format!("{:>6} {} {}\n", at["ms"], text(&at["who"]), text(&at["what"]));
    row["timeline"].as_array().unwrap().iter().map(line).collect()
}

#[tokio::test]
async fn every_experiment_reaches_its_verdict() {
    let output = super::lab(&["--json"]).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let name =
        |row: &Value| ["strategy", "fault"].map(|key| row[key].as_str().unwrap()).join(" | ");
    let mut rows: BTreeMap<_, _> = rows.iter().map(|row| (name(row), row)).collect();

    let both = |line| ["fenced-lock", "flashstock"].map(|name| format!("{name} | {line}"));
    let fenced = FENCED.trim().lines().flat_map(both);
    let mut wrong = String::new();
    for line in TEXTBOOK.trim().lines().map(String::from).chain(fenced) {
        let cells: Vec<_> = line.rsplitn(3, " | ").collect();
        let [words, expected, name] = cells[..] else { panic!("a bad line: {line}") };
        let row = rows.remove(name).unwrap_or_else(|| panic!("{name} was not run"));
        if verdict(row) != expected || !story(row).contains(words) {
            wrong += &format!("\nexpected {line}\ngot {} after\n{}", verdict(row), story(row));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(rows.is_empty(), "no verdict is asserted for {:?}", rows.keys());
}
