//! What in the past may tell the opponent's next fingers.

use showdown_plugin_api::huaquan::{MAX_CALL, Outcome, Throw};

use super::HANDS;
use super::echo::Echo;

const CALLS: usize = MAX_CALL as usize + 1;
/// Echoes are told apart by strength, in powers of two up to this one.
const STRONGEST_ECHO: u32 = 6;

/// Throws with the same context are expected to go alike, counting fingers from the anchor.
#[derive(Clone, Copy, Default)]
pub struct Clue {
    pub context: usize,
    anchor: usize,
}

impl Clue {
    /// How many fingers `hand` is above the anchor, going round from five to none.
    pub fn offset(self, hand: usize) -> usize {
        if hand >= self.anchor { hand - self.anchor } else { hand + HANDS - self.anchor }
    }
}

/// One thing that is known before a throw.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The opponent's fingers so many throws ago.
    TheirFingers(usize),
    MyFingers(usize),
    TheirCall,
    MyCall,
    /// The fingers that the last call was for.
    TheirGuess,
    MyGuess,
    /// Of both hands in the last throw.
    Total,
    Result,
    /// The hand that the opponent has gone longest without.
    Overdue,
    /// The place in a cycle of so many throws.
    Phase(usize),
    /// What followed the longest earlier match of the opponent's latest fingers.
    Sequel,
    MatchLength,
    /// What the opponent mostly shows at this place in its likeliest cycle.
    CycleHand,
    CycleStrength,
}

#[derive(Clone)]
pub struct Past {
    my_hands: Vec<u8>,
    their_hands: Vec<u8>,
    /// For each hand, the number of the throw in which the opponent last showed it.
    last_shown: [usize; HANDS],
    mine: Throw,
    theirs: Throw,
    result: Outcome,
    exact: Echo,
    tolerant: Echo,
}

impl Past {
    pub fn new() -> Self {
        Self {
            my_hands: Vec::new(),
            their_hands: Vec::new(),
            last_shown: [0; HANDS],
            mine: Throw::default(),
            theirs: Throw::default(),
            result: Outcome::Tie,
            exact: Echo::exact(),
            tolerant: Echo::tolerant(),
        }
    }

    pub fn push(&mut self, mine: Throw, theirs: Throw, result: Outcome) {
        self.exact.hear(&self.their_hands, theirs.fingers as u8);
        self.tolerant.hear(&self.their_hands, theirs.fingers as u8);
        self.my_hands.push(mine.fingers as u8);
        self.their_hands.push(theirs.fingers as u8);
        self.last_shown[theirs.fingers as usize] = self.their_hands.len();
        (self.mine, self.theirs, self.result) = (mine, theirs, result);
    }

    pub fn clue(&self, context: &[Fact], anchor: Option<Fact>) -> Clue {
        let digits = context.iter().map(|&fact| self.read(fact));
        Clue {
            context: digits.fold(0, |number, (digit, base)| number * base + digit),
            anchor: anchor.map_or(0, |fact| self.read(fact).0 % HANDS),
        }
    }

    /// The value of a fact, and how many it can have.
    fn read(&self, fact: Fact) -> (usize, usize) {
        let back = |hands: &[u8], ago: usize| {
            (hands.iter().nth_back(ago - 1).map_or(0, |&hand| hand.into()), HANDS)
        };
        // A foul is a guess of its own.
        let guess = |throw: Throw| (throw.guess().map_or(HANDS, |hand| hand as usize), HANDS + 1);
        let grade = |echo: &Echo| {
            let grade = (echo.strength() + 1).ilog2().min(STRONGEST_ECHO);
            (grade as usize, STRONGEST_ECHO as usize + 1)
        };
        match fact {
            Fact::TheirFingers(ago) => back(&self.their_hands, ago),
            Fact::MyFingers(ago) => back(&self.my_hands, ago),
            Fact::TheirCall => (self.theirs.call as usize, CALLS),
            Fact::MyCall => (self.mine.call as usize, CALLS),
            Fact::TheirGuess => guess(self.theirs),
            Fact::MyGuess => guess(self.mine),
            Fact::Total => ((self.mine.fingers + self.theirs.fingers) as usize, CALLS),
            Fact::Result => (self.result as usize - Outcome::Win as usize, Outcome::ALL.len()),
            Fact::Overdue => {
                ((0..HANDS).min_by_key(|&hand| self.last_shown[hand]).unwrap_or(0), HANDS)
            }
            Fact::Phase(period) => (self.their_hands.len() % period, period),
            Fact::Sequel => (self.exact.sequel(&self.their_hands), HANDS),
            Fact::MatchLength => grade(&self.exact),
            Fact::CycleHand => (self.tolerant.usual_sequel(&self.their_hands), HANDS),
            Fact::CycleStrength => grade(&self.tolerant),
        }
    }
}
