<configuration>
  <appender name="stderr" class="dev.weir.adapters.cli.terminal.CollapsingAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", UTC} %-5level %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.weir" level="INFO"/>
  <!-- Weir reports an outage once. These would repeat it for each connection. -->
  <logger name="com.zaxxer.hikari" level="OFF"/>
  <logger name="org.mariadb.jdbc" level="OFF"/>
  <logger name="org.jooq" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
