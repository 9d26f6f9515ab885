package dev.weir.adapters.cli.files;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the delimiter that a CSV file's header shows. */
final class Delimiters {
    private static final Pattern DECLARED = Pattern.compile("\"?sep=(.)\"?");
    private static final String COMMON = ",;\t|";

    private Delimiters() {}

    /** Returns the one that a first line {@code sep=} declares, or that parts the most required names, or the usual one. */
    static char of(List<String> firstLines, HeaderRule header, char usual) {
        Matcher declared = DECLARED.matcher(firstLines.isEmpty() ? "" : firstLines.get(0));
        if (declared.matches()) {
            return declared.group(1).charAt(0);
        }
        char best = usual;
        int bestScore = 0;
        for (String line : firstLines) {
            for (char delimiter : (usual + COMMON).toCharArray()) {
                int score = header.score(List.of(line.replace("\"", "").split(Pattern.quote("" + delimiter))));
                if (score > bestScore) {
                    best = delimiter;
                    bestScore = score;
                }
            }
        }
        return best;
    }
}
