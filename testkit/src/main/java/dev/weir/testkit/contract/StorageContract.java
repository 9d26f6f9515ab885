package dev.weir.testkit.contract;

import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.staging.Staging;

/** The contracts of all the ports. */
public interface StorageContract
        extends StagingContract,
                DeviceRegistryContract,
                DeduplicationContract,
                HistoryContract,
                QuarantineContract,
                ErasuresContract,
                PeriodErasureContract,
                FeedPublicationContract,
                AppendingContract,
                LatestReadingsContract,
                HousekeepingContract,
                ConsumerTokensContract,
                LeasesContract {
    @Override
    default Staging staging() {
        return storage().staging();
    }

    @Override
    default DeviceRegistry registry() {
        return storage().registry();
    }
}
