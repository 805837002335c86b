# Writes the completion for bash from the lines of `tilewright --definitions` and of `tilewright-engine --definitions`.
BEGIN { FS = "\t" }

function offer(before, word) {
    if (!seen[before, word]++) offers[before] = offers[before] " " word
}

$1 == "command" {
    split($2, words, " ")
    offer("", words[1])
    if (2 in words) offer(words[1] " :", words[2])
    offer($2, "--help")
}
$1 != "command" && $3 ~ /^--/ { offer($2, $3) }
$1 != "command" && $4 ~ /^[a-z0-9.-]+(\|[a-z0-9.-]+)+$/ {
    for (i = split($4, choices, "|"); i > 0; --i) offer($2 " " $3, choices[i])
}

END {
    print "# Completion for tilewright. Where it offers nothing, bash offers files."
    print "_tilewright() {\n    local -A offers=("
    for (before in offers) printf "        ['/%s']='%s'\n", before, offers[before] | "sort"
    close("sort")
    print "    )"
    print "    local word=$2 command=/${COMP_WORDS[1]}"
    print "    if ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[2]} != -* && ${offers[$command ${COMP_WORDS[2]}]-} ]]; then"
    print "        command+=\" ${COMP_WORDS[2]}\""
    print "    fi"
    print "    local choices=${offers[$command $3]-}"
    print "    [[ $3 == --* ]] || choices="
    print "    if ((COMP_CWORD == 1)); then"
    print "        choices=\"${offers[/]} --help --version\""
    print "    elif [[ $word == -* ]]; then"
    print "        choices=${offers[$command]-}"
    print "    elif ((COMP_CWORD == 2)); then"
    print "        choices=${offers[$command :]-}"
    print "    fi"
    print "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")"
    print "}\ncomplete -o default -o bashdefault -F _tilewright tilewright"
}
