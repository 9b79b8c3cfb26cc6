// The API's records, as far as the pages use them. `GET /api/v1/openapi.json` has them whole.

type Child = Node | string | number | false | null | undefined | Child[];
/** A record that a form fills in, or JSON of no fixed shape. */
type Model = Record<string, any>;
type Role = "user" | "reviewer" | "maker" | "administrator";
type Tone = "good" | "bad" | "warn" | "info" | "plain";

/** One showing of a page. Its `signal` aborts when she leaves. */
interface Visit {
  at: Record<string, string>;
  query: URLSearchParams;
  me: Person;
  signal: AbortSignal;
}
interface Listing<T> { items: T[]; cursor: string | null }
interface Problem { code: string; message: string }
interface Field { name: string; value: string }
interface Write { method: string; url: string; fields: Field[] }
interface Usage { calls: number; input_tokens: number; output_tokens: number; money: number | null; credits: number }

interface Person { id: string; email: string; name: string; role: Role; disabled: boolean; subject: string | null }
interface Agent {
  id: string;
  name: string;
  description: string;
  owner: string;
  instructions: string | null;
  model: string | null;
  recipients: string[] | null;
  /** Only in lists. */
  has_chat?: boolean;
}
interface Conversation {
  id: string;
  agent_id: string;
  agent_name: string;
  requester: string;
  title: string;
  status: string;
  is_working: boolean;
  error: Problem | null;
  channel: string;
  test: boolean;
  call_count: number;
  revision: number;
  created_at: string;
}
/** Its `kind` says which of the other fields it has. */
interface Line {
  kind: "user" | "reasoning" | "call" | "agent";
  text: string;
  data?: Model;
  passed_over?: { tool: string; why: string }[];
  tool: string;
  tool_kind: string;
  inputs: Model;
  outputs: Model | null;
  status: string;
  session_id?: string;
}
interface MapNode { line: number; kind: string; label: string; status?: string; session_id?: string; fed_by: number[] }
interface ConversationDetail extends Conversation { transcript: Line[]; map: { nodes: MapNode[] }; reviews: Review[] }
interface McpServer {
  id: string;
  agent_id: string;
  name: string;
  description: string;
  url: string;
  auth: Model;
  allow_all: boolean;
  prefix: string;
  pins: { definition: Model; access: string }[];
  reviewers: string[];
  granted: string[] | null;
  wanted: string[];
  callback_url: string;
}
interface McpTool {
  name: string;
  prefixed_name: string;
  status: string;
  why: string | null;
  served: Model | null;
  digest: string | null;
  pin: { definition: Model; access: string; reviewed_by: string | null } | null;
}
interface StoredSignIn { name: string; site: string | null; app: string | null; username: string; has_code: boolean }
interface Token { id: string; name: string; owner: string; scopes: string[]; expires_at: string }
interface Webhook { id: string; host: string; format: string; events: string[]; enabled: boolean; last_error: string | null }
interface AuditEntry { position: number; at: string; actor: string; action: string; subject: string; details: Model }
interface Tally { hour: string; runs: Record<string, number>; duration_ms: number; cost: Usage }

interface Input { type: string; required: boolean; description?: string; sensitive?: boolean; column?: string }
interface Tool {
  id: string;
  machine?: string;
  agent_id: string;
  maker: string;
  name: string;
  description: string;
  instructions: string;
  inputs: Record<string, Input>;
  outputs: Record<string, Input>;
  key: string[];
  credentials?: string[];
  run_as: string;
  enabled: boolean;
  version: number;
  latest_version: number;
  published_version: number | null;
  sharing: { everyone: boolean; people: string[]; lend_access: boolean };
  has_sandbox_secret: boolean;
  warnings?: Problem[];
}
interface Version { number: number; saved_by: string; saved_at: string }
interface Checked {
  steps: { part: string; text: string; read_as: string; understood: boolean }[];
  websites: string[];
  findings: { severity: string; message: string; hint: string }[];
}
interface SheetCheck {
  rows: number;
  invalid_rows: number;
  filed_rows: number | null;
  headers: string[];
  notes: string[];
  faults: { row: number | null; input: string | null; message: string }[];
  unmatched: Record<string, string[]>;
  ambiguous_dates: string[];
  proposed_key: string[] | null;
  sample: Record<string, string>[];
}

interface Order {
  id: string;
  status: string;
  agent_id: string;
  tool_id: string;
  tool_name: string;
  tool_version: number;
  requester: string;
  account: string;
  machine: string;
  model: string;
  test: boolean;
  rehearsal: boolean;
  created_at: string;
}
interface Ending { outputs: Model; error: Problem | null; note: string | null; would_send: Write[] }
interface Run extends Order, Ending {
  goal: string;
  batch_id: string | null;
  row: number | null;
  inputs: Record<string, string>;
  earlier_run: string | null;
  step_count: number;
  failed_steps: number;
  escalations: number;
  credentials: string[];
  cost: Usage;
  resolved_by: string | null;
  ran_on: { machine: string; account: string } | null;
  started_at: string | null;
  ended_at: string | null;
  expires_at: string | null;
}
interface RunDetail extends Run { instructions: string | null; websites: string[]; reviews: Review[]; steps: Step[] }
interface Step {
  number: number;
  kind: string;
  target: string;
  value: string | null;
  fields: Field[];
  reason: string;
  verdict: string;
  result: string;
  error: Problem | null;
  point: { x: number; y: number } | null;
  url: string;
  started_at: string;
  duration_ms: number;
  has_screenshot: boolean;
}
interface Batch extends Order {
  sheet: string;
  rows: number;
  counts: Record<string, number>;
  approved_from: string | null;
  approved_as: string | null;
  queue: Standing | null;
  error: Problem | null;
  ended_at: string | null;
}
interface BatchRow extends Ending { row: number; label: string; status: string; run: string | null; entered: Field[] }
interface Review extends Order {
  session_id: string;
  is_in_conversation: boolean;
  agent_name: string;
  question: Partial<Write> & { kind: string; description?: string; question?: string; shape?: string; host?: string; tool?: string; why?: string };
  row: number | null;
  inputs: Field[];
  reviewers: string[];
  deadline: string;
  answered_by: string | null;
  answered_at: string | null;
  text: string | null;
}
interface MachineWorker { host: string; account: string; platform: string; version: string; since: string; busy_with: string | null; draining: boolean }
interface Standing {
  state: "running" | "waiting_for_answer" | "waiting_for_worker" | "next_to_run" | "queued";
  position: number;
  subject: string | null;
  order: Order | null;
  is_batch: boolean;
  why: string | null;
  queued_at: string | null;
  until: string | null;
}
interface QueueEvent { at: string; what: string; about: string; outcome: string | null; subject: string | null; agent_id: string | null; is_batch: boolean }
interface Machine {
  id: string;
  kind: "machine" | "pool";
  name: string;
  owner: string;
  enabled: boolean;
  dedicated: boolean;
  shared_with: string[];
  connections: string[];
  queue_seconds: number;
  state: "unregistered" | "revoked" | "offline" | "draining" | "disabled" | "busy" | "ready";
  why: string | null;
  workers: MachineWorker[];
  queue: Standing[];
  demand: number;
}
