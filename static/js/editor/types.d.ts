// The shapes that the editor's modules share. Browsers never load this file.

// A sheet's content, as in annotation/content.py.
type Key = string;
type Role = "proposed" | "baseline" | "reference" | "input" | "other";
type PanelOrigin = "proposed" | "confirmed" | "changed" | "drawn";
type Scope = "example" | "several" | "figure";
type Method = { key: Key; name: string; role: Role };
type Example = { key: Key; prompt: string };
type Mask = { key: Key; box: Box };
type Panel = Mask & { method: Key | null; example: Key | null; zoom: boolean; origin: PanelOrigin };
type Claim = { key: Key; text: string; page: number | null; box: Box | null; source: string };
type Point = {
  key: Key;
  example: Key | null;
  claim: Key | null;
  scope: Scope;
  winner: Key | null;
  rivals: Key[];
  zoom: boolean;
  tile: number;
  leaf: Key | null;
  reason: Key | null;
  criterion: string;
  unsure: boolean;
  runner_up: Key | null;
  suggestion: { winner: Key | null; rivals: Key[]; leaf: Key | null } | null;
  confirmed: boolean;
};
type Content = {
  methods: Method[];
  examples: Example[];
  panels: Panel[];
  masks: Mask[];
  claims: Claim[];
  points: Point[];
  crops: "clean" | "printed";
};

// What the server sends, as in annotation/editor/payloads.py.
type Excerpt = { text: string; page: number | null; box: Box | null; source?: string };
type Passage = Excerpt;
type Finding = { gate: string; severity: "blocks" | "warns"; message: string; point: Key };
type Review = { state: "submitted" | "validated" | "returned" | "rejected"; note: string; panel: Key };
type Saved = { revision: number; findings: Finding[]; reviews: Record<Key, Review>; codebook_version: number };
type Sheet = {
  editable: boolean;
  notice: string;
  may_skip: boolean;
  draft_owner: string;
  urls: { api: string; page: string; queue: string; project: string; login: string };
  paper_title: string;
  figure: {
    label: string;
    caption: string;
    page: number | null;
    box: Box;
    width: number;
    height: number;
    image: string;
    clean_image: string;
  };
  pages: { image: string; width: number; height: number }[];
  content: Content;
  saved: Saved;
  excerpts: Excerpt[];
  passages: Passage[];
  suggested_leaves: Record<string, Key[]>;
  known_methods: { name: string; role: Role }[];
  progress: { done: number; left: number };
  upcoming_images: string[];
};
type Entry = { key: Key; name: string; definition: string };
type Leaf = Entry & { axis: Key; group: Key; question: string; neighbours: Record<Key, string>; cues: string[] };
type Former = { key: Key; name: string; fate: string; successors: Key[] };
type Codebook = {
  version: number;
  axes: (Entry & { question: string })[];
  groups: Entry[];
  leaves: Leaf[];
  reasons: Entry[];
  former: Former[];
  merged_into: Record<Key, Key>;
  prompt_axis: Key;
  reference_axis: Key;
  misfit: Key;
};
type Question = { text: string; image: string; answer: string };
type RevisionEntry = { number: number; saved_at: string };

// Saving.
type Save = { content: Content; base_revision: number; save_id: string };
type Draft = {
  owner: string;
  url: string;
  label: string;
  time: number;
  content: Content;
  revision: number;
  sent: Save | null;
};
type Saving = { status: "saved" | "saving" | "offline" | "logged-out" | "refused"; message?: string; kept?: boolean };

// Geometry.
type Box = [number, number, number, number];
type XY = [number, number];
type Span = [number, number];
/** A grid's columns, then its rows. */
type Spans = [Span[], Span[]];
type Grid = { region: Box; found: Spans; spans: Spans; parent?: Panel };
type Axis = 0 | 1;
type View = { scale: number; offset: XY };
type Pixels = { grey: Uint8Array; frame: Box; bounds: Box };
type Head = { key: Key; box: Box };
/** Heads follow each other along `axis`; with none, each sits on its first panel. */
type HeadRow = { axis: Axis | null; heads: Head[] };
type Heads = { method: HeadRow; example: HeadRow };

// Input.
type Tool = "select" | "box" | "grid" | "mask";
type Drag = { shapes?: Mask[]; outline?: Box };
type Gesture = { move(at: XY, event: PointerEvent): void; end?(drag: Drag): void; click?(): void };
type Snap = (values: number[], axis: Axis, event: PointerEvent) => number;
type Command = {
  keys: string[];
  shown: string;
  label: string;
  /** `index` says which of the keys was pressed. */
  run(index: number, event?: KeyboardEvent): unknown;
  when(state: State): boolean;
};

// Views.
// biome-ignore lint/suspicious/noExplicitAny: attributes and handlers of any element
type Props = Record<string, any>;
type Markup = { tag: string; props: Props; children: Child[] };
type Child = Markup | string | number | false | null | undefined | Child[];
type DialogName =
  | "guide"
  | "keys"
  | "leaf"
  | "runnerUp"
  | "reason"
  | "skip"
  | "notComparison"
  | "typedClaim"
  | "page"
  | "question"
  | "history"
  | "conflict";

/** What undo brings back: the content, and the keys of the panels, examples and data points being worked on. */
type Snapshot = { content: Content; selection: Key[]; examples: Key[]; points: Key[] };

type State = Snapshot & {
  sheet: Sheet;
  codebook: Codebook;
  past: Snapshot[];
  future: Snapshot[];

  saver: import("./saving/sync.js").Saver;
  saving: Saving;
  saved: Saved;
  /** The server's version, when it refused ours as stale. */
  conflict: Sheet | null;
  /** Unsent edits of other sheets. */
  strays: Draft[];
  leaving: boolean;

  stage: XY;
  view: View | null;
  pixels: Pixels | null;
  tiles: { box: Box }[];
  tool: Tool;
  drag: Drag | null;
  grid: Grid | null;
  loupe: Box | null;
  /** The method whose name and role are being edited. */
  naming: Key | null;

  passages: Passage[];
  search: { query: string; found?: Excerpt[] } | null;
  /** The text of the excerpt whose whole paragraph shows. */
  expanded: string | null;
  suggestedLeaves: Map<string, Key[]>;
  questions: Question[];

  dialog: DialogName | null;
  /** What is typed in the open picker, and the place of its highlighted choice. */
  query: string;
  cursor: number;
  page: { number: number; marked: number; box: Box | null };
  revisions: RevisionEntry[];
  revision: { number: number; content: Content } | null;
  toast: string;
};
