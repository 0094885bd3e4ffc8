//! What the fence compares.

use rand::Rng;

/// The name of the commit that last changed a row. It is drawn at random, so that a commit can give
/// one version to all of its rows, and a batch that is decided on its result knows that in advance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct Version(pub i64);

impl Version {
    /// Of a row that no commit has changed yet, or that is not stored at all.
    pub const NONE: Version = Version(0);

    pub fn draw(random: &mut impl Rng) -> Version {
        Version(random.random_range(1..=i64::MAX))
    }
}
