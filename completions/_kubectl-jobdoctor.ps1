
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'kubectl-jobdoctor' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'kubectl-jobdoctor'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'kubectl-jobdoctor' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('lint', 'lint', [CompletionResultType]::ParameterValue, 'Find mistakes in manifests before they are applied')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Report what is stuck or leaking, and why')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Patch status so that a stuck job''s own controller can finish it')
            [CompletionResult]::new('reap', 'reap', [CompletionResultType]::ParameterValue, 'Delete leaked and orphaned pods')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Revert a run''s patches, where the object has not moved on')
            [CompletionResult]::new('history', 'history', [CompletionResultType]::ParameterValue, 'List the runs in the journal')
            [CompletionResult]::new('snapshot', 'snapshot', [CompletionResultType]::ParameterValue, 'Write a redacted file on which `inspect -f` gives the same findings')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Show one rule''s page, or list the rules')
            [CompletionResult]::new('policy', 'policy', [CompletionResultType]::ParameterValue, 'Print a ValidatingAdmissionPolicy that rejects TrainJobs with reserved variables')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script for `kubectl-jobdoctor`')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'kubectl-jobdoctor;lint' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'The same as PATH; repeatable')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'The same as PATH; repeatable')
            [CompletionResult]::new('--crd', '--crd', [CompletionResultType]::ParameterName, 'Check fields against the CustomResourceDefinitions in this file or folder; repeatable')
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'The config file to use, instead of the nearest .jobdoctor.toml')
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Run only this rule; repeatable')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Run all rules but this one; repeatable')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that makes lint or inspect exit with 1')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--live', '--live', [CompletionResultType]::ParameterName, 'Check the objects in the cluster instead of files')
            [CompletionResult]::new('--fix', '--fix', [CompletionResultType]::ParameterName, 'Make the safe fixes in place, and report what remains')
            [CompletionResult]::new('--diff', '--diff', [CompletionResultType]::ParameterName, 'Print the fixes as a diff, and change nothing')
            [CompletionResult]::new('--unsafe-fixes', '--unsafe-fixes', [CompletionResultType]::ParameterName, 'Also make fixes that guess, or that wake a setting which had no effect')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;inspect' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--grace', '--grace', [CompletionResultType]::ParameterName, 'How long a state must have lasted to count as stuck')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'The time to judge by, in place of the server''s or the snapshot''s; refused on a run that would write')
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Run only this rule; repeatable')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Run all rules but this one; repeatable')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that makes lint or inspect exit with 1')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;repair' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--grace', '--grace', [CompletionResultType]::ParameterName, 'How long a state must have lasted to count as stuck')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'The time to judge by, in place of the server''s or the snapshot''s; refused on a run that would write')
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Run only this rule; repeatable')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Run all rules but this one; repeatable')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that makes lint or inspect exit with 1')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only print the plan; with `server`, the API server also checks each write')
            [CompletionResult]::new('--journal', '--journal', [CompletionResultType]::ParameterName, 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]')
            [CompletionResult]::new('--plan', '--plan', [CompletionResultType]::ParameterName, 'Apply at most the planned actions of this saved `-o json` dry run')
            [CompletionResult]::new('--max-deletes', '--max-deletes', [CompletionResultType]::ParameterName, 'Refuse a plan that deletes more pods, counting those that a patch makes a controller delete')
            [CompletionResult]::new('--max-patches', '--max-patches', [CompletionResultType]::ParameterName, 'Refuse a plan with more patches')
            [CompletionResult]::new('--wait', '--wait', [CompletionResultType]::ParameterName, 'Watch this long for what the plan says will follow, and exit with 1 if a job has not moved')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--even-if-running', '--even-if-running', [CompletionResultType]::ParameterName, 'Finish a named, evicted MPIJob even though its launcher still runs')
            [CompletionResult]::new('--include-kept', '--include-kept', [CompletionResultType]::ParameterName, 'For reap: also the live pods of finished jobs whose cleanPodPolicy is unset')
            [CompletionResult]::new('--include-unowned', '--include-unowned', [CompletionResultType]::ParameterName, 'For reap: also pods with a job''s labels and no owner')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('--up-to-cap', '--up-to-cap', [CompletionResultType]::ParameterName, 'Do not refuse a larger plan: take whole jobs, the oldest first, while they fit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;reap' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'Read a file, a folder or - in place of the cluster; repeatable')
            [CompletionResult]::new('--grace', '--grace', [CompletionResultType]::ParameterName, 'How long a state must have lasted to count as stuck')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'The time to judge by, in place of the server''s or the snapshot''s; refused on a run that would write')
            [CompletionResult]::new('--rule', '--rule', [CompletionResultType]::ParameterName, 'Run only this rule; repeatable')
            [CompletionResult]::new('--ignore', '--ignore', [CompletionResultType]::ParameterName, 'Run all rules but this one; repeatable')
            [CompletionResult]::new('--fail-on', '--fail-on', [CompletionResultType]::ParameterName, 'The least severity that makes lint or inspect exit with 1')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only print the plan; with `server`, the API server also checks each write')
            [CompletionResult]::new('--journal', '--journal', [CompletionResultType]::ParameterName, 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]')
            [CompletionResult]::new('--plan', '--plan', [CompletionResultType]::ParameterName, 'Apply at most the planned actions of this saved `-o json` dry run')
            [CompletionResult]::new('--max-deletes', '--max-deletes', [CompletionResultType]::ParameterName, 'Refuse a plan that deletes more pods, counting those that a patch makes a controller delete')
            [CompletionResult]::new('--max-patches', '--max-patches', [CompletionResultType]::ParameterName, 'Refuse a plan with more patches')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--even-if-running', '--even-if-running', [CompletionResultType]::ParameterName, 'Finish a named, evicted MPIJob even though its launcher still runs')
            [CompletionResult]::new('--include-kept', '--include-kept', [CompletionResultType]::ParameterName, 'For reap: also the live pods of finished jobs whose cleanPodPolicy is unset')
            [CompletionResult]::new('--include-unowned', '--include-unowned', [CompletionResultType]::ParameterName, 'For reap: also pods with a job''s labels and no owner')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('--up-to-cap', '--up-to-cap', [CompletionResultType]::ParameterName, 'Do not refuse a larger plan: take whole jobs, the oldest first, while they fit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;undo' {
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only print the plan; with `server`, the API server also checks each write')
            [CompletionResult]::new('--journal', '--journal', [CompletionResultType]::ParameterName, 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Also undo what is not neutral: clearing an MPIJob''s completionTime restarts its workers')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('--yes', '--yes', [CompletionResultType]::ParameterName, 'Apply without asking')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;history' {
            [CompletionResult]::new('--journal', '--journal', [CompletionResultType]::ParameterName, 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;snapshot' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Redact a dump in a file, a folder or - in place of reading the cluster; repeatable')
            [CompletionResult]::new('--filename', '--filename', [CompletionResultType]::ParameterName, 'Redact a dump in a file, a folder or - in place of reading the cluster; repeatable')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'The time to record, in place of the server''s or the present')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--drop-messages', '--drop-messages', [CompletionResultType]::ParameterName, 'Keep of each message only the fixed phrase that a rule looks for, such as "exceeded quota"')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-jobdoctor;explain' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;policy' {
            [CompletionResult]::new('--config', '--config', [CompletionResultType]::ParameterName, 'Also reject the variables that this config file reserves')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('--warn', '--warn', [CompletionResultType]::ParameterName, 'Warn the client and admit the job')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'kubectl-jobdoctor;completions' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Output format; sarif and github are for lint, prometheus is for inspect')
            [CompletionResult]::new('--kubeconfig', '--kubeconfig', [CompletionResultType]::ParameterName, 'The kubeconfig file to use')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'The kubeconfig context to use')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('--namespace', '--namespace', [CompletionResultType]::ParameterName, 'The namespace to read')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--selector', '--selector', [CompletionResultType]::ParameterName, 'Select jobs by label')
            [CompletionResult]::new('--as', '--as', [CompletionResultType]::ParameterName, 'The user to impersonate')
            [CompletionResult]::new('--as-group', '--as-group', [CompletionResultType]::ParameterName, 'A group to impersonate; repeatable')
            [CompletionResult]::new('--request-timeout', '--request-timeout', [CompletionResultType]::ParameterName, 'Time allowed for one request with its retries; 0 means no limit')
            [CompletionResult]::new('-A', '-A ', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('--all-namespaces', '--all-namespaces', [CompletionResultType]::ParameterName, 'Read every namespace')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'kubectl-jobdoctor;help' {
            [CompletionResult]::new('lint', 'lint', [CompletionResultType]::ParameterValue, 'Find mistakes in manifests before they are applied')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Report what is stuck or leaking, and why')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Patch status so that a stuck job''s own controller can finish it')
            [CompletionResult]::new('reap', 'reap', [CompletionResultType]::ParameterValue, 'Delete leaked and orphaned pods')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Revert a run''s patches, where the object has not moved on')
            [CompletionResult]::new('history', 'history', [CompletionResultType]::ParameterValue, 'List the runs in the journal')
            [CompletionResult]::new('snapshot', 'snapshot', [CompletionResultType]::ParameterValue, 'Write a redacted file on which `inspect -f` gives the same findings')
            [CompletionResult]::new('explain', 'explain', [CompletionResultType]::ParameterValue, 'Show one rule''s page, or list the rules')
            [CompletionResult]::new('policy', 'policy', [CompletionResultType]::ParameterValue, 'Print a ValidatingAdmissionPolicy that rejects TrainJobs with reserved variables')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a shell''s completion script for `kubectl-jobdoctor`')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'kubectl-jobdoctor;help;lint' {
            break
        }
        'kubectl-jobdoctor;help;inspect' {
            break
        }
        'kubectl-jobdoctor;help;repair' {
            break
        }
        'kubectl-jobdoctor;help;reap' {
            break
        }
        'kubectl-jobdoctor;help;undo' {
            break
        }
        'kubectl-jobdoctor;help;history' {
            break
        }
        'kubectl-jobdoctor;help;snapshot' {
            break
        }
        'kubectl-jobdoctor;help;explain' {
            break
        }
        'kubectl-jobdoctor;help;policy' {
            break
        }
        'kubectl-jobdoctor;help;completions' {
            break
        }
        'kubectl-jobdoctor;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
