//! Two replicas on one database, neither of which runs what it queues.

use super::firing::{Errand, Firing};
use super::*;
use crate::Home;
use crate::service::{Address, Session};
use steadyhand_core::model::Meanings;

struct NoMeanings;

#[async_trait::async_trait]
impl Meanings for NoMeanings {
    async fn nearness(&self, _: &str, _: &[String]) -> Option<Vec<f32>> {
        None
    }

    async fn fitness(&self, _: &str, _: &[String]) -> Option<Vec<f32>> {
        None
    }

    fn is_at_hand(&self) -> bool {
        false
    }
}

async fn replica(path: PathBuf) -> Arc<Service> {
    let home = Home::open_at(path, &|_| None).await.unwrap();
    let address = Address { url: "http://127.0.0.1:1".parse().unwrap(), is_loopback: true };
    Service::open(home, Arc::new(NoMeanings), address).await.unwrap()
}

#[tokio::test]
async fn replicas_fire_once_and_finish_what_one_of_them_left() {
    fn typed<T: serde::de::DeserializeOwned>(value: Value) -> T {
        serde_json::from_value(value).unwrap()
    }
    let scratch = tempfile::tempdir().unwrap();
    let (one, other) =
        (replica(scratch.path().join("home")).await, replica(scratch.path().join("home")).await);
    let me = &Caller::built_in_administrator();
    let agent = one.add_agent(me, typed(json!({"name": "Desk"}))).await.unwrap().id;
    let tool = json!({"name": "Look", "description": "Looks at a page.", "instructions": "Open http://127.0.0.1:1/."});
    let tool = json!(one.add_tool(me, &agent, typed(tool)).await.unwrap());
    let on = json!({"kind": "schedule", "cron": "@hourly", "time_zone": "UTC"});
    let made =
        one.add_trigger(me, &agent, typed(json!({"name": "Hourly", "on": on, "tool_id": tool["id"]}))).await;
    let trigger = made.unwrap().trigger;
    let runs = async || one.team.list::<Session>(Query::default()).await.unwrap().len();
    let errand = || Errand::of(&trigger, Map::new());

    for hour in 1..=10 {
        let fire = async |replica: &Arc<Service>| {
            let firing = Firing::new(&trigger, &hour.to_string(), "");
            json!(replica.fire(&trigger, firing, async { Ok(errand()) }).await.unwrap())["id"].take()
        };
        let (first, second) = tokio::join!(fire(&one), fire(&other));
        assert_eq!((first, runs().await), (second, hour));
    }

    let mut left = Firing::new(&trigger, "left", "");
    left.created_at = left.created_at.plus_seconds(-60);
    // First as if killed right after the claim, and then as if killed after queueing the run.
    for _ in 0..2 {
        one.claim_firing(&trigger, &left, Some(&errand())).await.unwrap();
        tokio::try_join!(one.clone().finish_firings(), other.clone().finish_firings()).unwrap();
        let firing = json!(other.trigger(me, &agent, &trigger.id).await.unwrap().last_firing);
        assert_eq!((&firing["started"]["kind"], runs().await), (&json!("run"), 11), "{firing}");
    }

    one.turn_triggers_off(me).await.unwrap();
    assert!(other.watched_triggers().await.unwrap().is_empty());
}
