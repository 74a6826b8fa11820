//! The methods paragraph of a learned graph.

use synod_analysis::citations::{ANDREWS, AUSSEM, COLOMBO, HECKERMAN, STEFANINI, TSAMARDINOS};
use synod_analysis::{gaps_in_words, score_in_words, test_in_words};
use synod_learn::{LearnMethod, NeighborMethod, RelationMeasure, SearchName};
use synod_words::{counted, joined, percent};

use super::{LearnResult, Threshold};

/// A methods paragraph, and the papers that it cites.
pub(super) struct Methods {
    pub(super) sentences: Vec<String>,
    pub(super) references: Vec<&'static str>,
}

impl LearnResult {
    pub(super) fn methods(&self) -> Methods {
        let settings = &self.settings;
        let (learner, paper) = learner_in_words(settings.method);
        let mut means = Vec::new();
        if let (Some(test), Some(alpha)) = (settings.testing.test, settings.testing.alpha) {
            means.push(format!("{} at a level of {alpha}", test_in_words(test)));
        }
        if let Some(score) = settings.scoring.score {
            means.push(score_in_words(score).to_owned());
        }
        let mut methods = Methods {
            sentences: vec![format!(
                "The structure of a Bayesian network on {} was learned from {} by {learner}, with {}.",
                counted(self.variables.len(), "variable"),
                counted(self.rows, "row"),
                joined(means)
            )],
            references: vec![paper],
        };
        self.describe_hybrid(&mut methods);
        self.describe_gaps_and_knowledge(&mut methods);
        self.describe_prior(&mut methods);
        self.describe_confidence(&mut methods);
        self.describe_relations(&mut methods);
        if let Some(prediction) = self.target.as_ref().and_then(|target| target.prediction.as_ref())
        {
            methods.sentences.push(format!(
                "Each node of the network is a lightly shrunk regression on its parents (normal on a \
                 monotone scale, logistic, cumulative logit or multinomial) or a table, whichever should \
                 predict better; beside numbers it may also lean slightly on earlier variables. \
                 Prediction was judged by {}-fold cross-validation, with the graph learned anew in \
                 each fold.",
                prediction.folds
            ));
        }
        methods.references.dedup();
        methods
    }

    /// The parts of a method that can be exchanged.
    fn describe_hybrid(&self, methods: &mut Methods) {
        let usual = match self.settings.method {
            LearnMethod::Rhpc => Some(NeighborMethod::HpcFdr),
            LearnMethod::Mmhc => Some(NeighborMethod::Mmpc),
            LearnMethod::H2pc => Some(NeighborMethod::Hpc),
            LearnMethod::Rsmax2 => Some(NeighborMethod::Hiton),
            _ => None,
        };
        let Some(local) = self.settings.restrict.or(usual) else { return };
        let local = match local {
            NeighborMethod::HpcFdr => "HPC with control of the false discovery rate",
            NeighborMethod::InterIapc => "Inter-IAPC",
            NeighborMethod::Mmpc => "MMPC",
            NeighborMethod::Getpc => "GetPC",
            NeighborMethod::Hiton => "semi-interleaved HITON-PC",
            _ => "HPC",
        };
        let search = match self.settings.maximize {
            _ if self.settings.method == LearnMethod::Rhpc => "",
            Some(SearchName::Tabu) => ", and the search was tabu search",
            Some(SearchName::Gtt) => ", and the search was greedy thick thinning",
            _ => ", and the search was hill climbing",
        };
        methods.sentences.push(format!("The neighbours were found by {local}{search}."));
    }

    fn describe_gaps_and_knowledge(&self, methods: &mut Methods) {
        methods.sentences.extend(gaps_in_words(&self.warnings));
        methods.sentences.extend(self.knowledge.clone());
    }

    fn describe_prior(&self, methods: &mut Methods) {
        let beliefs = &self.settings.beliefs;
        // Only a method with a score has a reference prior.
        if beliefs.reference.is_none() {
            return;
        }
        let has_features = !self.features.is_empty();
        let prior = beliefs.in_words(has_features, self.variables.len());
        methods.sentences.push(format!("Graphs were weighed by {prior}."));
        if has_features {
            methods.references.push(STEFANINI);
        }
    }

    fn describe_relations(&self, methods: &mut Methods) {
        if !self.edges.is_empty() {
            methods.sentences.push(
                "An edge's strength is the partial correlation of normal scores given the other parents \
                 of its head, on complete rows, or its equivalent in explained variance or mutual \
                 information for curves and categories."
                    .to_owned(),
            );
        }
        let Some(relation) = self.target.as_ref().and_then(|target| target.relations.first())
        else {
            return;
        };
        let regression = match relation.measure {
            RelationMeasure::MeanChange => "linear",
            RelationMeasure::CumulativeOddsRatio => "proportional-odds",
            _ => "logistic",
        };
        methods.sentences.push(format!(
            "The target's relations to its neighbours were estimated by {regression} regression on complete \
             rows, with a slight ridge and Wald intervals."
        ));
    }

    fn describe_confidence(&self, methods: &mut Methods) {
        let Some(threshold) = self.threshold else { return };
        if let Some(replicates) = self.settings.bootstrap {
            let drawn = match self.settings.subsample {
                Some(share) => format!("as {} of the rows without replacement", percent(share)),
                None => "with replacement".to_owned(),
            };
            let resamples = counted(replicates, "resample");
            methods.sentences.push(format!("This was repeated on {resamples}, drawn {drawn}."));
        }
        if self.settings.threshold == Some(Threshold::Auto) {
            methods.sentences.push(
                "The threshold was the one that did best on tables simulated to be like this one."
                    .to_owned(),
            );
        }
        if self.votes_by_direction {
            methods.sentences.push(format!(
                "An edge's confidence is the share of them that join the pair, and a direction was \
                 kept if its share was above {threshold} (Aussem et al. 2010)."
            ));
            methods.references.push(AUSSEM);
        } else {
            methods.sentences.push(format!(
                "An edge's confidence is the share of the graphs that join the pair. Edges above \
                 {threshold} were kept, with an arrow where three quarters of those graphs settle its \
                 direction."
            ));
        }
    }
}

/// What a method does, and the paper to cite for it.
fn learner_in_words(method: LearnMethod) -> (&'static str, &'static str) {
    match method {
        LearnMethod::Auto => (
            "averaging over graphs drawn by four Markov chains, each started from a search over orders \
             of the variables (Andrews et al. 2023)",
            ANDREWS,
        ),
        LearnMethod::Tabu => ("tabu search over graphs (Heckerman et al. 1995)", HECKERMAN),
        LearnMethod::Hc => ("hill climbing over graphs (Heckerman et al. 1995)", HECKERMAN),
        LearnMethod::Gtt => {
            ("greedy thick thinning, a local search (Heckerman et al. 1995)", HECKERMAN)
        }
        LearnMethod::Rhpc => ("RHPC (Aussem et al. 2010)", AUSSEM),
        LearnMethod::Pc => ("PC-stable (Colombo and Maathuis 2014)", COLOMBO),
        // The hybrids.
        _ => (
            "a search among the neighbours that tests of independence allow (Tsamardinos et al. 2006)",
            TSAMARDINOS,
        ),
    }
}
