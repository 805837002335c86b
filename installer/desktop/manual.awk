# Writes tilewright(1) from the lines of `tilewright --definitions` and then of `tilewright-engine --definitions`.
BEGIN { FS = "\t" }

function roff(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\\\-", text)
    return "\\&" text
}

function entry(name, value, help) {
    return ".TP\n\\fB" roff(name) "\\fR" (value == "" ? "" : " \\fI" roff(value) "\\fR") "\n" roff(help) "\n"
}

$1 == "command" {
    if (!($2 in summary)) order[++count] = $2
    summary[$2] = $3
    usage[$2] = body[$2] = shared[$2] = ""
}
$1 == "required" { usage[$2] = usage[$2] " " $3 ($4 == "" ? "" : " " $4) }
$1 == "optional" && $3 !~ /^-/ { usage[$2] = usage[$2] " [" $3 "]" }
($1 == "required" || $1 == "optional") && $3 != "--json" { body[$2] = body[$2] entry($3, $4, $5) }
$1 == "setting" {
    shared[$2] = shared[$2] (shared[$2] == "" ? "" : ", ") $3
    if (!seen[$3]++) settings = settings entry($3, $4, $5)
}

END {
    print ".TH TILEWRIGHT 1 \"\" \"Tilewright " version "\"\n.nh\n.ad l"
    print ".SH NAME\ntilewright \\- a workbench for tuning vision-language models"
    print ".SH SYNOPSIS\n\\fBtilewright\\fR [\\fICOMMAND\\fR] [\\fIOPTIONS\\fR]"
    print ".SH DESCRIPTION\nWithout a command it opens the window."
    print "With \\fB\\-\\-json\\fR, a command prints its results as JSON. Progress goes to standard error."
    print ".SH COMMANDS"
    for (i = 1; i <= count; ++i) {
        name = order[i]
        printf ".SS \"%s\"\n%s.\n%s", roff(name usage[name]), roff(summary[name]), body[name]
        if (shared[name] != "") print ".PP\nSettings: " roff(shared[name])
    }
    printf ".SH SETTINGS\nThese override the project file.\n%s", settings
    print ".SH EXIT STATUS\n0 if it is done, 1 if the input is refused or the run fails, and 2 for wrong usage."
    print ".SH SEE ALSO\nThe manual, in \\fIshare/doc/tilewright\\fR of the installation."
}
