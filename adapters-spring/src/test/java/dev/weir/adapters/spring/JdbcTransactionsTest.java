package dev.weir.adapters.spring;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.annotation.Transactional;

/** With JDBC's transaction manager, and the pool behind a transaction-aware proxy and a lazy one. */
class JdbcTransactionsTest extends TransactionsContract {

    static class Proxies {
        @Bean(defaultCandidate = false)
        HikariDataSource pool(@Value("${spring.datasource.url}") String url) {
            var pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(10);
            return pool;
        }

        @Bean
        DataSource dataSource(@Qualifier("pool") DataSource pool) {
            return new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool));
        }
    }

    static class JdbcCopies implements Copies {
        @Autowired
        JdbcTemplate jdbc;

        @Override
        @Transactional
        public void add(String id) {
            jdbc.update("insert into copies values (?)", id);
        }
    }

    @Override
    Host.Builder host() {
        return Host.onPostgreSql().with(Proxies.class, JdbcCopies.class);
    }
}
