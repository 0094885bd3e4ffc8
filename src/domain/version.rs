//! What the fence compares.

use rand::Rng;

/// The name of the commit that last changed a row. It is drawn at random and not counted up, or two
/// rivals would both call their result "the next", and a successor could not tell whose it had met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct Version(pub i64);

impl Version {
    /// Of a row that no commit has changed yet, or that is not stored at all.
    pub const NONE: Version = Version(0);

    /// Leaves room above, since an instance of the first release adds 1 to it.
    pub fn draw(random: &mut impl Rng) -> Version {
        Version(random.random_range(1..i64::MAX / 2))
    }
}
