//! Many models of the opponent, weighed by Bayes' rule.
//!
//! Following whichever model guessed best lately would chase luck, and lose the thin margin over a
//! faint bias. Here a model's weight is multiplied by the chance it gave to what then happened, so
//! the simplest model that fits soon has nearly all of it.

use super::HANDS;
use super::clues::{Clue, Fact, Past};
use super::frequencies::{Frequencies, PerHand, Temper};

/// The share of all weight that is dealt out anew after each throw, so that a model can come back
/// when the opponent changes.
const SECOND_CHANCE: f32 = 0.0005;
/// Cycles up to this length have a model each, which sees through more noise than an echo.
const LONGEST_PHASE: usize = 24;

const PATIENT: Temper = Temper { doubt: 3.0, memory: 1.0 };
const KEEN: Temper = Temper { doubt: 0.4, memory: 0.97 };
/// For a favourite that drifts, from slowly to fast.
const DRIFTING: [Temper; 4] = [
    Temper { doubt: 4.0, memory: 0.995 },
    Temper { doubt: 3.0, memory: 0.98 },
    Temper { doubt: 1.0, memory: 0.93 },
    Temper { doubt: 0.3, memory: 0.75 },
];

#[derive(Clone)]
struct Model {
    table: Frequencies,
    weight: f32,
    forecast: PerHand,
}

/// The models that go by one clue.
#[derive(Clone)]
struct Theory {
    context: Vec<Fact>,
    anchor: Option<Fact>,
    /// For the throw under way.
    clue: Clue,
    models: Vec<Model>,
}

impl Theory {
    fn new(context: &[Fact], anchor: Option<Fact>, tempers: &[Temper]) -> Self {
        let model = |&temper| Model {
            table: Frequencies::new(temper),
            weight: 1.0,
            forecast: [0.0; HANDS],
        };
        let models = tempers.iter().map(model).collect();
        Self { context: context.into(), anchor, clue: Clue::default(), models }
    }
}

fn theories() -> Vec<Theory> {
    use Fact::*;
    let (theirs, mine) = (TheirFingers(1), MyFingers(1));
    let last_throw = [theirs, mine, TheirCall, MyCall, TheirGuess, MyGuess, Total];
    let mut theories = vec![Theory::new(&[], None, &DRIFTING)];
    let mut add = |context: &[Fact], anchor| {
        theories.push(Theory::new(context, anchor, &[PATIENT, KEEN]));
    };

    add(&[], None);
    add(&[Result], None);
    for fact in last_throw {
        add(&[fact], None);
        add(&[fact, Result], None);
        // A reaction such as "one more than that" is learnt once, and not for each value.
        add(&[], Some(fact));
        add(&[Result], Some(fact));
    }
    for first in [theirs, mine] {
        add(&[first, TheirCall], None);
        add(&[first, MyCall], None);
    }
    add(&[theirs, mine], None);
    add(&[theirs, mine, Result], None);
    add(&[TheirCall, MyCall], None);
    add(&[TheirGuess, MyGuess], None);
    add(&[theirs, mine, TheirGuess], None);
    add(&[theirs, mine, MyGuess], None);
    add(&[theirs, mine, TheirGuess, MyGuess], None);

    add(&[theirs, TheirFingers(2)], None);
    add(&[theirs, TheirFingers(2), TheirFingers(3)], None);
    add(&[mine, MyFingers(2)], None);
    add(&[MyFingers(2)], None);
    add(&[MyFingers(3)], None);
    add(&[], Some(Overdue));
    add(&[MatchLength], Some(Sequel));
    add(&[CycleStrength], Some(CycleHand));

    let cycles = (2..=LONGEST_PHASE).map(|period| Theory::new(&[Phase(period)], None, &[PATIENT]));
    theories.extend(cycles);
    theories
}

#[derive(Clone)]
pub struct Ensemble(Vec<Theory>);

impl Ensemble {
    pub fn new() -> Self {
        Self(theories())
    }

    /// How likely each hand is next, up to a common factor.
    pub fn forecast(&mut self, past: &Past) -> PerHand {
        let mut chances = [0.0; HANDS];
        for theory in &mut self.0 {
            theory.clue = past.clue(&theory.context, theory.anchor);
            for model in &mut theory.models {
                model.forecast = model.table.forecast(theory.clue);
                for (sum, chance) in chances.iter_mut().zip(model.forecast) {
                    *sum += model.weight * chance;
                }
            }
        }
        chances
    }

    /// Takes in the hand that came after the last forecast.
    pub fn learn(&mut self, hand: usize) {
        let (mut total, mut models) = (0.0, 0.0);
        for theory in &mut self.0 {
            for model in &mut theory.models {
                model.table.count(theory.clue, hand);
                model.weight *= model.forecast[hand];
                total += model.weight;
                models += 1.0;
            }
        }
        let (kept, dealt) = ((1.0 - SECOND_CHANCE) / total, SECOND_CHANCE / models);
        for model in self.0.iter_mut().flat_map(|theory| &mut theory.models) {
            model.weight = model.weight * kept + dealt;
        }
    }
}
