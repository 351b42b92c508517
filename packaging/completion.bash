# Bash completion for litmus. It takes every word from the program's own --help and lists, and loads no driver.

_litmus_ask() {
    "$program" "$@" 2>/dev/null </dev/null
}

# Offers those lines of standard input that start with the current word.
_litmus_offer() {
    local word
    while IFS= read -r word; do
        [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    done
}

_litmus_offer_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

# Prints the values of the fields that match a pattern, from the JSON records on standard input.
_litmus_fields() {
    grep -oE "\"($1)\":\"[^\"]*\"" | cut -d '"' -f 4 | sort -u
}

# "Of the kernel: cpu (the default) or gpu; more words" gives cpu and gpu.
_litmus_choices() {
    sed -E 's/ \([^)]*\)//g; s/;.*//; s/.*: //; s/,? or |, /\n/g' <<<"$1" | cut -d ' ' -f 1
}

# To list the real ones would load their drivers. The refusal of a profile names the right ones.
_litmus_devices() {
    local profiles
    profiles=$(_litmus_choices "$("$program" devices --device 'sim:?' 2>&1 | sed 's/.* takes //')")
    if [[ $after_sim ]]; then
        _litmus_offer <<<"$profiles"
    else
        _litmus_offer < <(echo sim && echo "sim:${profiles//$'\n'/$'\n'sim:}")
    fi
}

_litmus_value() {
    local option=$1 placeholder=$2 description=$3
    case $option=$placeholder in
    --format=* | --model=* | --suite=* | --layout=* | --cl-version=* | --cl-std=* | --expect=*)
        _litmus_offer < <(_litmus_choices "$description")
        ;;
    --compile=*) _litmus_offer < <(_litmus_choices "${description##* as }") ;;
    --device=*) _litmus_devices ;;
    --via=*) _litmus_offer < <(compgen -c -- "$current") ;;
    --family=*) _litmus_offer < <(_litmus_ask list --format json | _litmus_fields family) ;;
    --feature=*) _litmus_offer < <(_litmus_ask list --coverage --format json | _litmus_fields feature) ;;
    *=DIR) _litmus_offer_paths -d ;;
    *=FILE | *=PATH | *=RESULTS) _litmus_offer_paths -f ;;
    esac
}

_litmus_tests() {
    _litmus_offer_paths -d
    _litmus_offer_paths -f -X '!*.litmus'
    _litmus_offer < <(_litmus_ask list --format json | _litmus_fields 'name|family')
    # As on the command line, the full suite comes in only if nothing else matches.
    if ((${#COMPREPLY[@]} == 0)) && [[ $current != */* ]]; then
        _litmus_offer < <(_litmus_ask list --format json "$current*" | _litmus_fields name)
    fi
}

# The exercises of the course that the line names; for grade, also the files to hand in.
_litmus_exercises() {
    local at course=() is_named=
    for ((at = 2; at < COMP_CWORD; at++)); do
        case ${COMP_WORDS[at]} in
        --course | --format | --output)
            local option=${COMP_WORDS[at]}
            [[ ${COMP_WORDS[++at]} == = ]] && ((at++))
            [[ $option == --course ]] && course=(--course "${COMP_WORDS[at]}")
            ;;
        -*) ;;
        *) is_named=true ;;
        esac
    done
    if [[ ! $is_named ]]; then
        _litmus_offer < <(_litmus_ask exercise "${course[@]}" --format json | _litmus_fields name)
    elif [[ $command == grade ]]; then
        _litmus_offer_paths -d
        _litmus_offer_paths -f -X '!*.litmus'
    fi
}

_litmus() {
    local program=${1/#\~\//$HOME/} current=$2 option=$3 command=${COMP_WORDS[1]} help
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help && $COMP_CWORD == 2 ]]; then
        _litmus_offer < <(_litmus_ask --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p')
        ((COMP_CWORD == 1)) && _litmus_offer < <(printf '%s\n' help --help --version)
        return 0
    fi
    [[ $command != help ]] && help=$(_litmus_ask help "$command") || return 0

    # Bash splits --format=json into three words, and sim:mali too.
    local last=$COMP_CWORD after_sim=
    [[ ${COMP_WORDS[last]} == : ]] && current= && ((last++))
    if [[ ${COMP_WORDS[last - 1]} == : && ${COMP_WORDS[last - 2]} == sim ]]; then
        after_sim=true last=$((last - 2)) option=${COMP_WORDS[last - 1]}
    fi
    [[ $option == = ]] && option=${COMP_WORDS[last - 2]}
    local value_line="[ ]$option(, --[a-z-]+)?=([^ ]+) +([^"$'\n'"]*)"
    if [[ $option =~ ^(--[a-z-]+|-[A-Z])$ && $help =~ $value_line ]]; then
        _litmus_value "$option" "${BASH_REMATCH[2]}" "${BASH_REMATCH[3]}"
    elif [[ $current == -* ]]; then
        _litmus_offer < <(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
    else
        case $(sed -n '2s/^[^]]*] *//p' <<<"$help") in
        *RESULTS*) _litmus_offer_paths -f ;;
        *FILE.cl*) _litmus_offer_paths -f -X '!*.cl' && _litmus_tests ;;
        *EXERCISE*) _litmus_exercises ;;
        *TEST* | 'A B') _litmus_tests ;;
        *LESSON*) _litmus_offer < <(_litmus_ask learn --format json | _litmus_fields name && echo all) ;;
        ?*) _litmus_offer_paths -f ;;
        esac
    fi
    return 0
}

complete -F _litmus litmus
