# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_kubectl_jobdoctor_global_optspecs
    string join \n o/output= kubeconfig= context= n/namespace= A/all-namespaces l/selector= as= as-group= as-uid= request-timeout= cluster= user= s/server= token= username= password= certificate-authority= client-certificate= client-key= tls-server-name= insecure-skip-tls-verify= disable-compression= warnings-as-errors= v/v= cache-dir= kuberc= log-flush-frequency= vmodule= h/help V/version
end

function __fish_kubectl_jobdoctor_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_kubectl_jobdoctor_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_kubectl_jobdoctor_using_subcommand
    set -l cmd (__fish_kubectl_jobdoctor_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -s V -l version -d 'Print version'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "lint" -d 'Find mistakes in manifests before they are applied'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "inspect" -d 'Report what is stuck or leaking, and why'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "repair" -d 'Patch status so that a stuck job\'s own controller can finish it'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "reap" -d 'Delete leaked and orphaned pods'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "undo" -d 'Revert a run\'s patches, where the object has not moved on'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "history" -d 'List the runs in the journal'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "snapshot" -d 'Write a redacted file on which `inspect -f` gives the same findings'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "explain" -d 'Show one rule\'s page, or list the rules'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "policy" -d 'Print a ValidatingAdmissionPolicy that rejects TrainJobs with reserved variables'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "completions" -d 'Print a shell\'s completion script for `kubectl-jobdoctor`'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s f -l filename -d 'The same as PATH; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l crd -d 'Check fields against the CustomResourceDefinitions in this file or folder; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l config -d 'The config file to use, instead of the nearest .jobdoctor.toml' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l rule -d 'Run only this rule; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l ignore -d 'Run all rules but this one; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l fail-on -d 'The least severity that makes lint or inspect exit with 1' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l live -d 'Check the objects in the cluster instead of files'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l render -d 'Check what helm and kubectl kustomize render from the charts and kustomizations that the paths belong to'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l fix -d 'Make the safe fixes in place, and report what remains'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l diff -d 'Print the fixes as a diff, and change nothing'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -l unsafe-fixes -d 'Also make fixes that guess, or that wake a setting which had no effect'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand lint" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s f -l filename -d 'Read a file, a folder or - in place of the cluster; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l grace -d 'How long a state must have lasted to count as stuck' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l now -d 'The time to judge by, in place of the server\'s or the snapshot\'s; refused on a run that would write' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l rule -d 'Run only this rule; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l ignore -d 'Run all rules but this one; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l fail-on -d 'The least severity that makes lint or inspect exit with 1' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand inspect" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s f -l filename -d 'Read a file, a folder or - in place of the cluster; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l grace -d 'How long a state must have lasted to count as stuck' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l now -d 'The time to judge by, in place of the server\'s or the snapshot\'s; refused on a run that would write' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l rule -d 'Run only this rule; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l ignore -d 'Run all rules but this one; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l fail-on -d 'The least severity that makes lint or inspect exit with 1' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l dry-run -d 'Only print the plan; with `server`, the API server also checks each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l journal -d 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l plan -d 'Apply at most the planned actions of this saved `-o json` dry run' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l max-deletes -d 'Refuse a plan that deletes more pods, counting those that a patch makes a controller delete' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l max-patches -d 'Refuse a plan with more patches' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l wait -d 'Watch this long for what the plan says will follow, and exit with 1 if a job has not moved' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l even-if-running -d 'Finish a named, evicted MPIJob even though its launcher still runs'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l include-kept -d 'For reap: also the live pods of finished jobs whose cleanPodPolicy is unset'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l include-unowned -d 'For reap: also pods with a job\'s labels and no owner'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s y -l yes -d 'Apply without asking'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -l up-to-cap -d 'Do not refuse a larger plan: take whole jobs, the oldest first, while they fit'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand repair" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s f -l filename -d 'Read a file, a folder or - in place of the cluster; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l grace -d 'How long a state must have lasted to count as stuck' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l now -d 'The time to judge by, in place of the server\'s or the snapshot\'s; refused on a run that would write' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l rule -d 'Run only this rule; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l ignore -d 'Run all rules but this one; repeatable' -r -f -a "argo-argument\t''
argo-artifact\t''
argo-completed-unfinished-nodes\t''
argo-container\t''
argo-container-unfinished\t''
argo-cron\t''
argo-cron-blocked\t''
argo-dag\t''
argo-deprecated-field\t''
argo-duplicate-name\t''
argo-duration\t''
argo-entrypoint\t''
argo-enum\t''
argo-expression\t''
argo-finalizer-stuck\t''
argo-hook\t''
argo-limit\t''
argo-lock-stale\t''
argo-loop\t''
argo-metric\t''
argo-misplaced-field\t''
argo-missing-input\t''
argo-name\t''
argo-never-started\t''
argo-output\t''
argo-parent-unfinished\t''
argo-pod-finalizer-stuck\t''
argo-pod-finished\t''
argo-pod-missing\t''
argo-pod-terminating\t''
argo-resource\t''
argo-resubmit-stuck\t''
argo-shutdown-stuck\t''
argo-size-limit\t''
argo-superseded-attempt\t''
argo-task-result-incomplete\t''
argo-template-ref\t''
argo-template-type\t''
argo-unknown-field\t''
argo-unresolved-reference\t''
argo-variable\t''
argo-volume\t''
argo-when\t''
controller-down\t''
job-deprecated-field\t''
job-field-misplaced\t''
job-invalid-spec\t''
job-name-invalid\t''
job-no-clean-policy\t''
job-no-completion-time\t''
job-not-started\t''
job-pods-kept\t''
job-quota-exceeded\t''
job-unknown-field\t''
mpi-evicted-unfinished\t''
mpi-gang-deadlock\t''
mpi-gang-unsatisfiable\t''
mpi-invalid-spec\t''
mpi-launcher-lingering\t''
mpi-worker-dead\t''
not-checked\t''
object-unreadable\t''
pod-config-missing\t''
pod-crash-loop\t''
pod-default-shm\t''
pod-disrupted\t''
pod-image-pull\t''
pod-invalid-spec\t''
pod-leaked\t''
pod-oom-killed\t''
pod-orphaned\t''
pod-terminating\t''
pod-unlikely-resource\t''
pod-unschedulable\t''
reserved-env\t''
train-invalid-spec\t''
train-no-trainer\t''
train-runtime-missing\t''
train-runtime-shape\t''
train-status-stale\t''
train-suspend-stuck\t''
unknown-ignore\t''
wrong-kind\t''
wrong-type\t''
yaml-syntax\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l fail-on -d 'The least severity that makes lint or inspect exit with 1' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l dry-run -d 'Only print the plan; with `server`, the API server also checks each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l journal -d 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l plan -d 'Apply at most the planned actions of this saved `-o json` dry run' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l max-deletes -d 'Refuse a plan that deletes more pods, counting those that a patch makes a controller delete' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l max-patches -d 'Refuse a plan with more patches' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l even-if-running -d 'Finish a named, evicted MPIJob even though its launcher still runs'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l include-kept -d 'For reap: also the live pods of finished jobs whose cleanPodPolicy is unset'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l include-unowned -d 'For reap: also pods with a job\'s labels and no owner'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s y -l yes -d 'Apply without asking'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -l up-to-cap -d 'Do not refuse a larger plan: take whole jobs, the oldest first, while they fit'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand reap" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l dry-run -d 'Only print the plan; with `server`, the API server also checks each write' -r -f -a "none\t''
client\t''
server\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l journal -d 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -l force -d 'Also undo what is not neutral: clearing an MPIJob\'s completionTime restarts its workers'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s y -l yes -d 'Apply without asking'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand undo" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l journal -d 'Where runs are recorded [default: kubectl-jobdoctor under XDG_STATE_HOME]' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand history" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s f -l filename -d 'Redact a dump in a file, a folder or - in place of reading the cluster; repeatable' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l now -d 'The time to record, in place of the server\'s or the present' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -l drop-messages -d 'Keep of each message only the fixed phrase that a rule looks for, such as "exceeded quota"'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand snapshot" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand explain" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l config -d 'Also reject the variables that this config file reserves' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -l warn -d 'Warn the client and admit the job'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand policy" -s h -l help -d 'Print help'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s o -l output -d 'Output format; sarif and github are for lint, prometheus is for inspect' -r -f -a "table\t''
wide\t''
json\t''
yaml\t''
sarif\t''
github\t''
prometheus\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l kubeconfig -d 'The kubeconfig file to use' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l context -d 'The kubeconfig context to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s n -l namespace -d 'The namespace to read' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s l -l selector -d 'Select jobs by label' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l as -d 'The user to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l as-group -d 'A group to impersonate; repeatable' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l as-uid -d 'The UID to impersonate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l request-timeout -d 'Time allowed for one request with its retries; 0 means no limit' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l cluster -d 'The kubeconfig cluster to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l user -d 'The kubeconfig user to use' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s s -l server -d 'The API server\'s address' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l token -d 'A bearer token for the API server' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l username -d 'The user name for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l password -d 'The password for basic authentication' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l certificate-authority -d 'The certificates of the authorities to trust' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l client-certificate -d 'A client certificate for TLS' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l client-key -d 'The client certificate\'s key' -r -F
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l tls-server-name -d 'The name to expect in the server\'s certificate' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l insecure-skip-tls-verify -d 'Do not check the server\'s certificate' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l disable-compression -d 'Ask for uncompressed answers' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l warnings-as-errors -d 'Exit with 2 if the server sends a warning' -r -f -a "true\t''
false\t''"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s v -l v -d 'From 6 on, show each request with its status and duration' -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l cache-dir -d 'Has no effect, since nothing is cached' -r -f -a "(__fish_complete_directories)"
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l kuberc -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l log-flush-frequency -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -l vmodule -r
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s A -l all-namespaces -d 'Read every namespace'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand completions" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "lint" -d 'Find mistakes in manifests before they are applied'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "inspect" -d 'Report what is stuck or leaking, and why'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "repair" -d 'Patch status so that a stuck job\'s own controller can finish it'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "reap" -d 'Delete leaked and orphaned pods'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "undo" -d 'Revert a run\'s patches, where the object has not moved on'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "history" -d 'List the runs in the journal'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "snapshot" -d 'Write a redacted file on which `inspect -f` gives the same findings'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "explain" -d 'Show one rule\'s page, or list the rules'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "policy" -d 'Print a ValidatingAdmissionPolicy that rejects TrainJobs with reserved variables'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "completions" -d 'Print a shell\'s completion script for `kubectl-jobdoctor`'
complete -c kubectl-jobdoctor -n "__fish_kubectl_jobdoctor_using_subcommand help; and not __fish_seen_subcommand_from lint inspect repair reap undo history snapshot explain policy completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
