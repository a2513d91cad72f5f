# A description is `use_when` followed by the `neighbours`. Hosts load every description into
# every conversation, so each word here is paid for often.
workflows:
  - id: truthmark-sync
    title: Truth Sync
    summary: Update the docs for a code change
    default_prompt: Bring the truth docs up to date with the code changed on this branch.
    use_when: Use before finishing, after code changed behavior, to sync the docs with that change.
    neighbours:
      - { workflow: truthmark-document, case: unchanged code }
      - { workflow: truthmark-realize, case: editing code }
    examples:
      positive:
        - I changed the retry limit in the code; finish up
        - Sync the docs with my change
        - The behavior of login changed, so update what is written about it before finishing
      negative:
        - { request: Describe how the existing importer works, instead: truthmark-document }
        - { request: Implement what the billing doc specifies, instead: truthmark-realize }
        - { request: Fix a typo in the README }
    invocation: automatic
    mode: truth-doc-write
    writes: [truth-docs, living-docs, routes, claims]
    gates:
      - Each behavior change is in the doc that owns it.
      - Each new or changed claim rests on code you read.
      - Recorded decisions and their reasons are kept.
    stop_conditions:
      - Changed code needs a doc, and has no clear owner.
      - The change contradicts a product promise or recorded decision that the user did not ask to change.
    evidence_prompts:
      - Which behavior changed, and in which file?
      - Which doc lines did that make false or incomplete?
    subagents: [truth-route-auditor, truth-claim-verifier, truth-doc-writer]
    report:
      validator: sync-report
      sections:
        - Changed code reviewed
        - Sync Intent
        - Ownership reviewed
        - Structure required
        - Truth docs updated
        - Truth docs split
        - Decision/rationale captured
        - Evidence checked
        - Notes

  - id: truthmark-document
    title: Truth Document
    summary: Document code that already exists
    default_prompt: Document the existing behavior of the code I name.
    use_when: Use when asked to document or describe how existing, undocumented code works.
    neighbours:
      - { workflow: truthmark-sync, case: a fresh change }
      - { workflow: truthmark-structure, case: ownership }
    examples:
      positive:
        - Document how the export queue works
        - The payments module is undocumented; write it up
        - Describe the existing session handling in a truth doc
      negative:
        - { request: Sync the docs after my change, instead: truthmark-sync }
        - { request: Split the platform area and fix its routes, instead: truthmark-structure }
        - { request: Add comments to this function }
    invocation: request-or-handover
    mode: truth-doc-write
    writes: [truth-docs, routes, claims]
    gates:
      - Each claim rests on code you read, and nothing planned is stated as present.
      - Each doc covers one behavior and is listed in a route.
      - Recorded decisions and their reasons are kept.
    stop_conditions:
      - The behavior is not implemented.
      - The code has no clear owner, even after Truth Structure.
    evidence_prompts:
      - Which entry points, rules and failure paths does the code have?
      - Which file and symbol shows each claim?
    subagents: [truth-route-auditor, truth-claim-verifier, truth-doc-writer]
    report:
      validator: document-report
      sections:
        - Implementation reviewed
        - Ownership reviewed
        - Structure required
        - Truth docs created
        - Truth docs updated
        - Truth docs restructured
        - Routing updated
        - Evidence checked
        - Notes

  - id: truthmark-structure
    title: Truth Structure
    summary: Map code to the docs that own it
    default_prompt: Repair the routes so that each part of the code has a clear owner.
    use_when: Use to create, split or repair routes when code has no owner or an area is too broad.
    neighbours:
      - { workflow: truthmark-document, case: writing full docs }
    examples:
      positive:
        - Create routes for this repository
        - The backend area is too broad; split it
        - The new worker folder has no owner
      negative:
        - { request: Document how the scheduler works, instead: truthmark-document }
        - { request: Move these helpers into their own module }
    invocation: request-or-handover
    mode: route-write
    writes: [routes, truth-docs]
    gates:
      - Each code file in scope has an area or is listed as not documented, and each area has a doc that exists.
      - No text, decision or link was lost when a doc moved or split.
    stop_conditions:
      - Two ways to divide the code are equally plausible, and the choice is the team's.
    evidence_prompts:
      - Which files change together, for the same reasons?
      - Which existing docs already describe them?
    subagents: [truth-route-auditor]
    report:
      sections:
        - Topology reviewed
        - Areas reviewed
        - Routing updated
        - Initial truth boundary
        - Truth docs created
        - Truth docs split
        - Truth docs restructured
        - Evidence checked
        - Topology decisions
        - Notes

  - id: truthmark-realize
    title: Truth Realize
    summary: Make the code match a truth doc
    default_prompt: Implement what the truth doc I name specifies.
    use_when: Use only when asked to implement or realize what a truth doc specifies.
    neighbours:
      - { workflow: truthmark-sync, case: updating docs }
    examples:
      positive:
        - Implement the refund rules in the billing doc
        - Realize the rate limit contract
        - Make the server do what its truth doc specifies
      negative:
        - { request: Sync the docs with the changed code, instead: truthmark-sync }
        - { request: Fix the failing build }
    invocation: request
    mode: code-write
    writes: [code]
    gates:
      - Each statement in scope is implemented, or reported as not.
      - The relevant tests ran, and the report gives their result.
    stop_conditions:
      - The docs contradict each other, or leave open a choice that users would notice.
      - The work needs a doc or route to change.
    evidence_prompts:
      - Which statements does the code not yet satisfy?
      - Which test shows each one?
    subagents: []
    report:
      sections: [Truth docs used, Code updated, Verification]

  - id: truthmark-check
    title: Truth Check
    summary: Audit the docs without editing
    default_prompt: Audit the truth docs and routes against the code.
    use_when: Use only when asked to audit whether docs are stale, wrong or accurate. Read-only.
    neighbours:
      - { workflow: truthmark-sync, case: fixing them }
    examples:
      positive:
        - Audit our truth docs
        - Is the deployment doc still accurate?
        - Find stale or wrong statements, but touch nothing
      negative:
        - { request: Sync the docs before finishing, instead: truthmark-sync }
        - { request: Run the linter and the tests }
    invocation: request
    mode: read-only
    writes: []
    gates:
      - Each finding cites the doc line and the code that disagrees with it.
      - The report names what was not examined.
    stop_conditions:
      - There are no routes or docs to audit.
    evidence_prompts:
      - Which claims does the code contradict?
      - Which code has no owner, and which docs no route?
    subagents: [truth-route-auditor, truth-claim-verifier, truth-doc-reviewer]
    report:
      sections: [Files reviewed, Issues found, Fixes suggested, Evidence checked, Validation]

  - id: truthmark-preview
    title: Truth Preview
    summary: See which workflow and files apply
    default_prompt: Preview which workflow, owner and files my request would involve.
    use_when: Use only when asked to preview which workflow and files a task would touch. Read-only.
    neighbours:
      - { workflow: truthmark-check, case: audits }
    examples:
      positive:
        - Preview what adding SSO would involve
        - Which workflow would handle renaming this flag?
        - Which files would you touch for this task?
      negative:
        - { request: Audit the docs for stale claims, instead: truthmark-check }
        - { request: Start the dev server }
    invocation: request
    mode: read-only
    writes: []
    gates:
      - The answer is given as likely, and grants no lease or permission.
      - The previewed workflow was not started.
    stop_conditions:
      - The request is too vague to name a workflow.
    evidence_prompts:
      - Which area's code surface matches the files in question?
    subagents: [truth-route-auditor]
    report:
      sections:
        - Requested outcome
        - Likely workflow
        - Why this workflow
        - Likely route owner
        - Expected write classes
        - Expected target files
        - Suggested subagent use
        - Blocking ambiguity
        - Handoff

  - id: truthmark-portal
    title: Truthmark Portal
    summary: Render the docs as a static site
    default_prompt: Render the truth docs as a static site.
    use_when: Use only when asked to render or refresh the portal, the static HTML site of the docs.
    neighbours:
      - { workflow: truthmark-document, case: writing them }
    examples:
      positive:
        - Refresh the portal
        - Render an HTML site from our truth docs
      negative:
        - { request: Document how search works, instead: truthmark-document }
        - { request: Restyle the pricing page }
    invocation: request
    mode: portal-write
    writes: [portal]
    gates:
      - The site came from `truthmark portal`, and no page was written by hand.
    stop_conditions:
      - The `truthmark` program is not installed.
    evidence_prompts:
      - Which docs were rendered, and which were skipped?
    subagents: []
    report:
      sections:
        - Output path
        - Page count
        - Diagrams/assets
        - Source docs reviewed
        - Skipped/ambiguous docs
        - Validation
        - Markdown canonical statement

subagents:
  - id: truth-route-auditor
    description: Use within a Truthmark workflow to find which areas own given files. Read-only.
    writes: []
    report_fields: [scope, filesReviewed, findings, evidence, confidence, recommendedWorkflow, notes]
  - id: truth-claim-verifier
    description: Use within a Truthmark workflow to test a doc's claims against code. Read-only.
    writes: []
    report_fields:
      [scope, filesReviewed, claimsChecked, unsupportedClaims, evidence, confidence, recommendedWorkflow, notes]
  - id: truth-doc-reviewer
    description: Use within a Truthmark workflow to review a doc's shape and scope. Read-only.
    writes: []
    report_fields: [scope, filesReviewed, findings, evidence, confidence, recommendedWorkflow, notes]
  - id: truth-doc-writer
    description: Use within Truth Sync or Document to edit docs under a write lease.
    writes: [truth-docs, routes]
    report_fields:
      [status, worker, workflow, shard, filesChanged, claimsChecked, evidenceChecked, offLeaseChanges, blockers, notes]
