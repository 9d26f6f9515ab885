package com.acme.billing.domain;

import java.util.Map;

/** The port that tells what was used. */
public interface Usage {
    Map<String, Long> kwhByMeter();
}
