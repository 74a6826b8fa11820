//! The learners, scores and tests, by the names that users give them.

use crate::choice;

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
        K2 = "k2": "Marginal likelihood with a pseudocount of 1 in each cell",
        Bdeu = "bdeu": "Marginal likelihood with `ess` pseudocounts spread over each table",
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
