about: Under the released recorder, a removed argument is put back and applied. Its deletion by hand is then drift.
steps:
  - {recorder: released}
  - {apply: ok}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {containers: [{name: app, args: [serve, --audit]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {apply: ok, v: 2}
  - {live: {/spec/template/spec/containers/name=app/args: [serve, --audit]}}
  - {patch: {spec: {template: {spec: {containers: [{name: app, args: [serve]}]}}}}, type: strategic, as: person, manager: kubectl-edit}
  - {plan: changes, shows: --audit}
