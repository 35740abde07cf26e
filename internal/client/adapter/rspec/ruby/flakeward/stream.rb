# frozen_string_literal: true

module FlakewardAdapter
  # One session's side of the adapter protocol.
  class Stream
    BUFFER_BYTES = 16_384

    # @param folder [String]
    def initialize(folder)
      path = File.join(folder, "rspec-#{Process.pid}-#{Random.new_seed.to_s(36)}")
      @answers = File.new("#{path}.answers", 'w+b')
      @events = File.new("#{path}.events", 'ab')
      # Ruby's own buffer would be written again by each fork.
      @events.sync = true
      @buffer = +''
      @answered = true
      @owner = Process.pid
      add('{"type":"start","protocol":1,"runner":"rspec"}')
      flush
    end

    # @param event [String] a JSON object
    # @return [void]
    def add(event)
      @buffer << event << "\n"
      flush if @buffer.bytesize > BUFFER_BYTES
    end

    # @return [void]
    def flush
      @events.write(@buffer) if open?
      @buffer.clear
    end

    # @param event [String] an `ask`
    # @return [String, nil] the reason for which the failure is excused, if it is
    def ask(event)
      return unless @answered && open?

      add(event)
      flush
      answer = Answers.await(@answers)
      @answered = !answer.nil?
      answer['reason'].to_s if answer && answer['excused'] == 'true'
    end

    # @param event [String] the last one
    # @return [void]
    def close(event)
      add(event)
      flush
      [@events, @answers].each(&:close)
    end

    private

    # A fork that exits unwinds through RSpec too, and must not speak for its parent.
    # @return [Boolean]
    def open?
      !@events.closed? && Process.pid == @owner
    end
  end
end
