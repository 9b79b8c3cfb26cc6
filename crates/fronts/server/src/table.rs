//! Turns each route into a handler and its entry in the OpenAPI document.

use crate::Server;
use crate::call::Call;
use crate::replies::{self, Data, ErrorReply};
use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::generate::SchemaSettings;
use schemars::transform::{ReplaceBoolSchemas, Transform};
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use steadyhand_runtime::service::{Download, Outcome, Page, Paging, Role, Scope};

/// For a route that takes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

pub struct Route {
    method: Method,
    path: String,
    summary: &'static str,
    access: Option<(Role, Scope)>,
    status: StatusCode,
}

impl Route {
    /// `line` is a method and a path under /api/v1, as in `GET /agents`.
    pub fn new(line: &str, role: Role, scope: Scope, summary: &'static str) -> Self {
        Self { access: Some((role, scope)), ..Self::open(line, summary) }
    }

    pub(crate) fn open(line: &str, summary: &'static str) -> Self {
        let (method, path) = line.split_once(' ').unwrap_or_default();
        let method = method.parse().unwrap_or_default();
        Self { method, path: format!("/api/v1{path}"), summary, access: None, status: StatusCode::OK }
    }

    pub fn creates(self) -> Self {
        Self { status: StatusCode::CREATED, ..self }
    }

    /// Outside /api/v1, where monitors look.
    pub(crate) fn at_the_root(self) -> Self {
        Self { path: self.path.replacen("/api/v1", "", 1), ..self }
    }

    fn takes_a_body(&self) -> bool {
        !matches!(self.method, Method::GET | Method::DELETE)
    }
}

type Handler = Arc<dyn Fn(Call<()>, Body) -> BoxFuture<'static, Outcome<Response>> + Send + Sync>;

pub struct Api {
    server: Arc<Server>,
    router: Router,
    paths: Value,
    schemas: SchemaGenerator,
}

impl Api {
    pub(crate) fn new(server: Arc<Server>) -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| settings.definitions_path = "/components/schemas".into());
        Self { server, router: Router::new(), paths: json!({}), schemas: settings.into_generator() }
    }

    pub fn one<I, O, F>(
        &mut self,
        route: Route,
        handler: impl Fn(Call, I) -> F + Copy + Send + Sync + 'static,
    ) where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema,
        F: Future<Output = Outcome<O>> + Send + 'static,
    {
        let about = self.describe::<I>(&route, |api| api.json::<Data<O>>());
        self.signed_in(route, about, move |call, body| async move {
            let input = call.input(body).await?;
            handler(call, input).await.map(replies::one)
        });
    }

    pub fn list<I, O, F>(
        &mut self,
        route: Route,
        handler: impl Fn(Call, I, Paging) -> F + Copy + Send + Sync + 'static,
    ) where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema,
        F: Future<Output = Outcome<Page<O>>> + Send + 'static,
    {
        let mut about = self.describe::<I>(&route, |api| api.json::<Data<Vec<O>>>());
        let paging = self.query::<Paging>();
        about["parameters"]
            .as_array_mut()
            .into_iter()
            .for_each(|parameters| parameters.extend(paging.clone()));
        self.signed_in(route, about, move |call, _| async move {
            let (input, paging) = (call.query()?, call.paging()?);
            handler(call, input, paging).await.map(replies::list)
        });
    }

    pub fn file<I, F>(&mut self, route: Route, handler: impl Fn(Call, I) -> F + Copy + Send + Sync + 'static)
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        F: Future<Output = Outcome<Download>> + Send + 'static,
    {
        let about = self.describe::<I>(&route, |_| json!({"*/*": {}}));
        self.signed_in(route, about, move |call, _| async move {
            let input = call.query()?;
            handler(call, input).await.map(replies::download)
        });
    }

    pub(crate) fn signed_in<F>(
        &mut self,
        route: Route,
        about: Value,
        handler: impl Fn(Call, Body) -> F + Clone + Send + Sync + 'static,
    ) where
        F: Future<Output = Outcome<Response>> + Send + 'static,
    {
        let (server, access) = (self.server.clone(), route.access);
        self.open(route, about, move |call, body| {
            let (server, handler) = (server.clone(), handler.clone());
            async move {
                let call = call.identify(&server).await?;
                access.map_or(Ok(()), |(role, scope)| call.caller.require(role, scope))?;
                handler(call, body).await
            }
        });
    }

    pub(crate) fn open<F>(
        &mut self,
        route: Route,
        about: Value,
        handler: impl Fn(Call<()>, Body) -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Outcome<Response>> + Send + 'static,
    {
        self.add(route, about, Arc::new(move |call, body| handler(call, body).boxed()));
    }

    fn add(&mut self, Route { method, path, status, .. }: Route, about: Value, handler: Handler) {
        self.paths[&path][method.as_str().to_lowercase()] = about;
        let server = self.server.clone();
        let answer = async move |request: Request| {
            let (parts, body) = request.into_parts();
            // A task of its own, so that a caller who hangs up cannot leave a change half made.
            let answering =
                tokio::spawn(async move { handler(Call::open(&server, parts).await?, body).await });
            match answering.await {
                Ok(Ok(response)) if status == StatusCode::OK => response,
                Ok(Ok(response)) => (status, response).into_response(),
                Ok(Err(failure)) => replies::failure(failure),
                Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
            }
        };
        let method = MethodFilter::try_from(method).unwrap_or(MethodFilter::GET);
        self.router = std::mem::take(&mut self.router).route(&path, on(method, answer));
    }

    pub(crate) fn describe<I: JsonSchema>(
        &mut self,
        route: &Route,
        reply: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let names = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let in_path =
            |name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}});
        let mut parameters: Vec<Value> = names.map(in_path).collect();
        let responses = json!({
            route.status.as_str(): {"description": "Done.", "content": reply(self)},
            "default": {"description": "Refused.", "content": self.json::<ErrorReply>()},
        });
        let mut about = json!({"summary": route.summary, "responses": responses, "security": []});
        if let Some((role, scope)) = route.access {
            (about["x-role"], about["x-scope"], about["security"]) =
                (json!(role), json!(scope), json!([{"token": []}]));
        }
        if route.takes_a_body() {
            about["requestBody"] = json!({"content": self.json::<I>()});
        } else {
            parameters.extend(self.query::<I>());
        }
        about["parameters"] = parameters.into();
        about
    }

    pub(crate) fn json<T: JsonSchema>(&mut self) -> Value {
        let mut schema = self.schemas.subschema_for::<T>();
        // Some readers of OpenAPI take no `true` for "anything".
        let mut plainer = ReplaceBoolSchemas::default();
        plainer.skip_additional_properties = true;
        plainer.transform(&mut schema);
        json!({"application/json": {"schema": schema}})
    }

    pub(crate) fn query<T: JsonSchema>(&mut self) -> Vec<Value> {
        let schema = T::json_schema(&mut self.schemas).to_value();
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
        let properties = schema["properties"].as_object().into_iter().flatten();
        properties.map(|(name, own)| json!({"name": name, "in": "query", "required": is_required(name), "schema": own})).collect()
    }

    pub(crate) fn finish(mut self) -> (Router, Value) {
        let document = json!({
            "openapi": "3.1.0",
            "info": {"title": "Steadyhand", "version": env!("CARGO_PKG_VERSION")},
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        });
        (self.router, document)
    }
}
