//! Options that are one of a few names.

use serde::{Deserialize, Serialize};
use synod_data::position_of;

use crate::Error;

/// An option that the command line and JSON spell as one of a few names.
pub trait Choice: Copy + 'static {
    /// Every value, with its name and a line of help.
    const ALL: &'static [(Self, &'static str, &'static str)];

    /// The name of this value.
    fn name(self) -> &'static str;

    /// The value called `name`.
    fn from_name(name: &str) -> Result<Self, Error> {
        Ok(Self::ALL[position_of("choice here", name, Self::ALL.iter().map(|choice| choice.1))?].0)
    }
}

macro_rules! choice {
    ($(#[$meta:meta])* $type:ident { $($(#[$default:ident])? $variant:ident = $name:literal: $help:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$default])? #[doc = $help] #[serde(rename = $name)] $variant,)*
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_name(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }

        impl Choice for $type {
            const ALL: &'static [(Self, &'static str, &'static str)] = &[$((Self::$variant, $name, $help),)*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

choice! {
    /// How a structure is learned.
    LearnMethod {
        #[default]
        Auto = "auto": "An average over plausible graphs, with a confidence on each edge",
        Rhpc = "rhpc": "Recursive HPC, by tests of independence",
        Pc = "pc": "PC-stable, by tests of independence",
        Gtt = "gtt": "Greedy thick thinning: add arcs, then delete arcs",
        Hc = "hc": "Hill climbing",
        Tabu = "tabu": "Tabu search",
        Mmhc = "mmhc": "Hill climbing within the neighbours that MMPC finds",
        H2pc = "h2pc": "Hill climbing within the neighbours that HPC finds",
        Rsmax2 = "rsmax2": "Any search within the neighbours of any local method; by default hc and HITON-PC",
    }
}

choice! {
    /// How a structure is scored.
    ScoreName {
        K2 = "k2": "Marginal likelihood with one imaginary row in each cell",
        Bdeu = "bdeu": "Marginal likelihood with `ess` imaginary rows in each table",
        #[default] Bic = "bic": "Bayesian information criterion",
        Aic = "aic": "Akaike's information criterion",
        Qnml = "qnml": "Quotient normalised maximum likelihood",
        Adaptive = "adaptive": "For categories: tables centred on the overall frequencies, and additive terms where they suit",
        Bge = "bge": "Marginal likelihood of a linear Gaussian network",
        Additive = "additive": "For any columns: regressions on normal scores, curves and contrasts",
    }
}

choice! {
    /// How the neighbours of one variable are found.
    NeighborMethod {
        #[default] Hpc = "hpc": "Hybrid parents and children",
        HpcFdr = "hpc-fdr": "HPC with control of the false discovery rate, as in bnlearn",
        InterIapc = "inter-iapc": "A Markov blanket without the spouses",
        Mmpc = "mmpc": "Max-min parents and children",
        Getpc = "getpc": "GetPC",
        Hiton = "hiton": "Semi-interleaved HITON-PC",
    }
}

choice! {
    /// The search of a hybrid learner.
    SearchName {
        Gtt = "gtt": "Greedy thick thinning",
        #[default] Hc = "hc": "Hill climbing",
        Tabu = "tabu": "Tabu search",
    }
}

choice! {
    /// A test of conditional independence.
    TestName {
        G2 = "g2": "The likelihood ratio for categories",
        #[default] G2Adf = "g2-adf": "G² with degrees of freedom adjusted for empty rows and columns",
        X2 = "x2": "Pearson's χ²",
        X2Adf = "x2-adf": "χ² with adjusted degrees of freedom",
        FisherZ = "fisher-z": "Fisher's z of the partial correlation",
        Cg = "cg": "The conditional-Gaussian likelihood ratio, for any columns",
        Additive = "additive": "For any columns: a regression on normal scores, curves and contrasts",
    }
}

choice! {
    /// How a panel is analysed.
    PanelMethod {
        #[default]
        Refined = "refined": "For any form, with gaps, a chosen number of schools and intervals",
        Published = "published": "As López-Cruz et al. (2014) published it",
    }
}

choice! {
    /// How several opinions are merged into one.
    PoolName {
        #[default] Logarithmic = "log": "The normalised geometric mean",
        Linear = "linear": "The arithmetic mean",
    }
}

choice! {
    /// What the network of a school is learned from, in the published method.
    RepresentativeName {
        #[default] Proportional = "proportional": "Draws from each member, more from those near the centre",
        Centre = "centre": "Draws from the centre",
        Ratings = "ratings": "The members' own ratings",
    }
}

choice! {
    /// What a query returns.
    QueryKind {
        #[default] Marginals = "marginals": "The distribution of each variable",
        Joint = "joint": "The probability of each combination of states",
        Map = "map": "The most probable combination of states",
    }
}

choice! {
    /// The prior over graphs that holds wherever beliefs are silent.
    ReferenceName {
        Sparse = "sparse": "Each arc is charged, so that a variable expects a few neighbours",
        #[default] Uniform = "uniform": "All DAGs are equally likely, and nearly all of them are dense",
    }
}

choice! {
    /// How a posterior is computed.
    SamplerName {
        #[default]
        Auto = "auto": "Exactly for up to six variables, and by MCMC for more",
        Exact = "exact": "By visiting every DAG",
        Mcmc = "mcmc": "By Markov chains",
    }
}
