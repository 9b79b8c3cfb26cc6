//! How near a request is in meaning to each tool, and to what no tool is for.

use super::profile::{Profile, Wish};
use crate::english::{Job, listed, stem, stems};
use std::sync::LazyLock;
use steadyhand_core::model::Meanings;

const LABELS_AT_ONCE: usize = 128;
/// Only so many tools are compared closely.
const SHORTLIST: usize = 10;
/// Unrelated words are about this near.
pub(super) const UNRELATED: f32 = 0.35;
/// A common request or job that is this near to a tool may be that tool's job.
const SAME_JOB: f32 = 0.5;
/// From here up it is.
const SURELY_SAME_JOB: f32 = 0.53;
/// Nearnesses that differ by less are as good as equal.
const A_LITTLE: f32 = 0.06;
/// How much further a job that reads is from a tool that writes, and the other way round.
const OTHER_KIND: f32 = 0.15;

struct CommonJob {
    name: &'static str,
    /// With the ways of calling for it.
    line: &'static str,
    reads: bool,
}

static JOBS: LazyLock<Vec<CommonJob>> = LazyLock::new(|| {
    let job = |line: &'static str| {
        let (name, _) = line.split_once(": ")?;
        Some(CommonJob { name, line, reads: Job::of(name, "").only_reads() })
    };
    listed(include_str!("../english/jobs.txt")).filter_map(job).collect()
});

#[derive(Default)]
pub(super) struct Nearness {
    pub summary: f32,
    pub signature: f32,
    /// Of its gist, with the tool's own words for its synonyms.
    pub gist: f32,
    /// To the ways in which people call for the tool's job, or else as `gist`.
    pub calls: f32,
    /// Of each of its words to the tool's nearest, where unrelated is 0. Empty beyond the shortlist.
    pub words: Vec<f32>,
    /// Likewise, of the last word of the tool's name to the request's nearest.
    pub thing: f32,
    /// To the nearest of the common requests that no tool is for.
    pub elsewhere: f32,
    /// Likewise, with the common jobs among them.
    pub other_job: f32,
    /// It is nearer to another job, and has a word of that job's name that the tool lacks.
    pub names_another_job: bool,
}

impl Nearness {
    pub fn best(&self) -> f32 {
        self.summary.max(self.gist)
    }
}

async fn nearness(meanings: &dyn Meanings, wanted: &str, labels: &[String]) -> Option<Vec<f32>> {
    let mut all = Vec::new();
    for some in labels.chunks(LABELS_AT_ONCE) {
        all.extend(meanings.nearness(wanted, some).await?);
    }
    Some(all)
}

fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

async fn nearest(meanings: &dyn Meanings, wanted: &str, labels: &[String]) -> f32 {
    most(nearness(meanings, wanted, labels).await.unwrap_or_default())
}

async fn kinship(meanings: &dyn Meanings, word: &str, words: &[String]) -> f32 {
    ((nearest(meanings, word, words).await - UNRELATED) / (1.0 - UNRELATED)).max(0.0)
}

async fn elsewhere(meanings: &dyn Meanings, wish: &Wish, summaries: &[String]) -> f32 {
    let common: Vec<String> = listed(include_str!("../english/elsewhere.txt")).map(str::to_owned).collect();
    let near = nearness(meanings, &wish.text, &common).await.unwrap_or_default();
    let mut ranked: Vec<(f32, String)> = near.into_iter().zip(common).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (near, request) in ranked {
        if nearest(meanings, &request, summaries).await < SAME_JOB {
            return near;
        }
    }
    0.0
}

/// The common jobs that each tool does, and those that none comes near.
async fn share_out(
    meanings: &dyn Meanings,
    names: &[String],
    tools: &[&Profile<'_>],
) -> Option<(Vec<Vec<usize>>, Vec<usize>)> {
    let (mut undone, mut table): (Vec<usize>, Vec<Vec<f32>>) = ((0..JOBS.len()).collect(), Vec::new());
    for tool in tools {
        let by_summary = nearness(meanings, &tool.summary, names).await?;
        let by_name = nearness(meanings, &tool.title, names).await?;
        let near = |job: usize| (by_summary[job] + by_name[job]) / 2.0;
        undone.retain(|job| near(*job) < SAME_JOB);
        let apart = |job: usize| OTHER_KIND * f32::from(JOBS[job].reads == tool.tool.writes);
        table.push((0..JOBS.len()).map(|job| near(job) - apart(job)).collect());
    }
    let done_by = |own: &Vec<f32>| {
        let least = SURELY_SAME_JOB.max(most(own.iter().copied()) - A_LITTLE);
        let is_its = |job: &usize| own[*job] >= least && table.iter().all(|other| other[*job] <= own[*job]);
        (0..JOBS.len()).filter(is_its).collect()
    };
    Some((table.iter().map(done_by).collect(), undone))
}

/// One for each tool, or nothing if there is no embedding model.
pub(super) async fn measure(
    wish: &Wish,
    tools: &[Profile<'_>],
    meanings: &dyn Meanings,
) -> Option<Vec<Nearness>> {
    let summaries: Vec<String> = tools.iter().map(|tool| tool.summary.clone()).collect();
    let signatures: Vec<String> = tools.iter().map(|tool| tool.signature.clone()).collect();
    let by_summary = nearness(meanings, &wish.text, &summaries).await?;
    let by_signature = nearness(meanings, &wish.text, &signatures).await?;
    let mut shortlist: Vec<usize> = (0..tools.len()).collect();
    shortlist.sort_by(|one, other| by_summary[*other].total_cmp(&by_summary[*one]));
    shortlist.truncate(SHORTLIST);

    let names: Vec<String> = JOBS.iter().map(|job| job.name.to_owned()).collect();
    let listed: Vec<&Profile<'_>> = shortlist.iter().map(|at| &tools[*at]).collect();
    let (done, undone) = share_out(meanings, &names, &listed).await?;
    let by_job = nearness(meanings, &wish.gist, &names).await?;
    let likeliest = (0..JOBS.len()).max_by(|one, other| by_job[*one].total_cmp(&by_job[*other]))?;
    let elsewhere = elsewhere(meanings, wish, &summaries).await;
    let other_job = most(undone.iter().map(|job| by_job[*job])).max(elsewhere);

    let roughly = |(summary, signature)| Nearness {
        summary,
        signature,
        gist: summary,
        calls: summary,
        elsewhere,
        other_job,
        ..Nearness::default()
    };
    let mut all: Vec<Nearness> = by_summary.into_iter().zip(by_signature).map(roughly).collect();
    for (at, jobs) in shortlist.into_iter().zip(done) {
        let (tool, near) = (&tools[at], &mut all[at]);
        near.gist = nearest(meanings, &in_its_words(wish, tool), &summaries[at..=at]).await;
        let lines: Vec<String> = jobs.iter().map(|job| JOBS[*job].line.to_owned()).collect();
        near.calls = if lines.is_empty() { near.gist } else { nearest(meanings, &wish.gist, &lines).await };
        for word in &wish.words {
            near.words.push(kinship(meanings, word, &tool.words).await);
        }
        if let Some(thing) = tool.name.last() {
            near.thing = kinship(meanings, thing, &wish.words).await;
        }
        let named = stems(JOBS[likeliest].name);
        let is_foreign =
            |word: &String| *word != wish.verb.word && named.contains(&stem(word)) && !tool.knows(word);
        near.names_another_job = !jobs.contains(&likeliest)
            && by_job[likeliest] > near.best() + A_LITTLE
            && wish.words.iter().any(is_foreign);
    }
    Some(all)
}

fn in_its_words(wish: &Wish, tool: &Profile<'_>) -> String {
    let is_meant = |word: &&String| !wish.stems.contains(&stem(word)) && wish.says(word);
    tool.words.iter().filter(is_meant).take(3).fold(wish.gist.clone(), |gist, word| format!("{gist} {word}"))
}
