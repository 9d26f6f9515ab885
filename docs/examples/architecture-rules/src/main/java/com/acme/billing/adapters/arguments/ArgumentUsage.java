package com.acme.billing.adapters.arguments;

import com.acme.billing.domain.Usage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads words such as {@code meter-17=120}. */
public record ArgumentUsage(List<String> words) implements Usage {
    @Override
    public Map<String, Long> kwhByMeter() {
        var usage = new TreeMap<String, Long>();
        for (String word : words) {
            if (!word.matches("[^=]+=\\d{1,9}")) {
                throw new IllegalArgumentException(word + " is not METER=KWH");
            }
            String[] parts = word.split("=", 2);
            usage.merge(parts[0], Long.parseLong(parts[1]), Long::sum);
        }
        return usage;
    }
}
